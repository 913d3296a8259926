import Foundation

protocol XMLHandler: AnyObject {
    /// An empty element is not closed as well.
    func open(_ tag: XMLTag, isEmpty: Bool) throws(TraceError)
    func text(_ bytes: UnsafeRawBufferPointer)
    func close() throws(TraceError)
}

/// An opening tag. It is valid only during the call that it is passed to.
struct XMLTag {
    struct Attribute {
        let key: UInt64
        var value: UnsafeMutableRawBufferPointer
    }

    static let id: UInt64 = hash("id")
    static let ref: UInt64 = hash("ref")
    static let fmt: UInt64 = hash("fmt")

    let rawName: UnsafeRawBufferPointer
    /// Names are compared by their hashes: making a string of each of fifty million would show.
    let hash: UInt64
    let attributes: UnsafeBufferPointer<Attribute>

    var name: String { String(decoding: rawName, as: UTF8.self) }

    subscript(key: String) -> String? {
        let wanted: UInt64 = Self.hash(key)
        return attributes.first { $0.key == wanted }.map { String(decoding: $0.value, as: UTF8.self) }
    }

    /// FNV-1a.
    static func hash(_ name: String) -> UInt64 { name.utf8.reduce(emptyHash, mix) }
    static var emptyHash: UInt64 { 0xcbf2_9ce4_8422_2325 }
    static func mix(_ hash: UInt64, _ byte: UInt8) -> UInt64 { (hash ^ UInt64(byte)) &* 0x100_0000_01b3 }
}

extension UnsafeMutableRawBufferPointer {
    private static let entities: [String: Unicode.Scalar] = [
        "lt": "<", "gt": ">", "amp": "&", "quot": "\"", "apos": "'",
    ]

    /// Makes each line end one line feed, in place. In an attribute's value, that and a tab are a space. Sections 2.11 and
    /// 3.3.3 of the XML standard ask for this, so that a file reads the same whatever system saved it.
    func withLineEndsJoined(inAttribute: Bool) -> UnsafeMutableRawBufferPointer {
        let (carriageReturn, lineFeed) = (UInt8(ascii: "\r"), UInt8(ascii: "\n"))
        guard inAttribute || contains(carriageReturn) else { return self }
        var written = 0
        var isAfterReturn = false
        for byte in self {
            defer { isAfterReturn = byte == carriageReturn }
            if isAfterReturn, byte == lineFeed { continue }
            let plain = byte == carriageReturn ? lineFeed : byte
            self[written] = inAttribute && plain < UInt8(ascii: " ") ? UInt8(ascii: " ") : plain
            written += 1
        }
        return UnsafeMutableRawBufferPointer(rebasing: self[..<written])
    }

    /// Replaces XML's five own entities and its character numbers, in place. Nil where it has any other.
    func unescaped() -> UnsafeMutableRawBufferPointer? {
        guard let start = baseAddress, let first = memchr(start, 0x26, count) else { return self }
        var read: Int = first - start
        var written: Int = first - start
        while read < count {
            guard self[read] == UInt8(ascii: "&") else {
                self[written] = self[read]
                read = read + 1
                written = written + 1
                continue
            }
            guard let end = self[read...].prefix(12).firstIndex(of: UInt8(ascii: ";")) else { return nil }
            let name = String(decoding: self[(read + 1)..<end], as: UTF8.self)
            let number: UInt32? =
                name.hasPrefix("#x")
                ? UInt32(name.dropFirst(2), radix: 16) : name.hasPrefix("#") ? UInt32(name.dropFirst()) : nil
            guard let scalar = Self.entities[name] ?? number.flatMap(Unicode.Scalar.init) else { return nil }
            // No character is longer than its escape.
            for byte in scalar.utf8 { (self[written], written) = (byte, written + 1) }
            read = end + 1
        }
        return UnsafeMutableRawBufferPointer(start: start, count: written)
    }
}
