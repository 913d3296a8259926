import Foundation
import HangarModel

/// A JSON value whose keys stay in the order written, so that a document leads with its answer.
package enum JSON {
    case literal(String)
    case string(String)
    case array([JSON])
    /// An array so long that its items are best made only as they are written, and on every core.
    case longArray(count: Int, item: (Int) -> JSON)
    case object([(key: String, value: JSON)])

    /// The version of every document. Keys may be added within it, but none is removed or changes its meaning.
    static let schema: Int = 1

    static var null: JSON { .literal("null") }

    init(_ members: KeyValuePairs<String, any JSONConvertible>) {
        self = .object(members.map { ($0.key, $0.value.json) })
    }

    /// Adds members at the end of an object.
    func adding(_ members: KeyValuePairs<String, any JSONConvertible>) -> JSON { adding(membersOf: JSON(members)) }

    func adding(membersOf other: JSON) -> JSON {
        guard case .object(let own) = self, case .object(let more) = other else { return self }
        return .object(own + more)
    }

    /// A container that holds no other stays on one line.
    package func text(indent: Int = 0) -> String {
        var bytes: [UInt8] = []
        write(to: &bytes, indent: indent)
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Its text as a whole file, which for a large report is worth not copying into a string.
    package var fileContents: [UInt8] {
        var bytes: [UInt8] = []
        write(to: &bytes, indent: 0)
        bytes.append(UInt8(ascii: "\n"))
        return bytes
    }

    private var isScalar: Bool {
        switch self {
        case .literal, .string: true
        case .array(let items): items.isEmpty
        case .longArray: false
        case .object(let members): members.isEmpty
        }
    }

    /// Inside one long array, the cores are all in use already.
    private func write(to bytes: inout [UInt8], indent: Int, isInLongArray: Bool = false) {
        switch self {
        case .literal(let literal): bytes.append(text: literal)
        case .string(let string): Self.quote(string, to: &bytes)
        case .array(let items):
            Self.write(
                items, brackets: "[]", isFlat: indent > 0 && items.allSatisfy(\.isScalar), to: &bytes, indent: indent
            ) { item, bytes in
                item.write(to: &bytes, indent: indent + 2, isInLongArray: isInLongArray)
            }
        case .longArray(let count, let item) where isInLongArray:
            Self.write(Array(0..<count), brackets: "[]", isFlat: false, to: &bytes, indent: indent) { index, bytes in
                item(index).write(to: &bytes, indent: indent + 2, isInLongArray: true)
            }
        case .longArray(let count, let item):
            let texts = (0..<count).concurrentMap { index in
                var text: [UInt8] = []
                item(index).write(to: &text, indent: indent + 2, isInLongArray: true)
                return text
            }
            Self.write(texts, brackets: "[]", isFlat: false, to: &bytes, indent: indent) { $1 += $0 }
        case .object(let members):
            Self.write(
                members, brackets: "{}", isFlat: indent > 0 && members.allSatisfy(\.value.isScalar), to: &bytes,
                indent: indent
            ) { member, bytes in
                Self.quote(member.key, to: &bytes)
                bytes.append(text: ": ")
                member.value.write(to: &bytes, indent: indent + 2, isInLongArray: isInLongArray)
            }
        }
    }

    private static func write<Item>(
        _ items: [Item], brackets: StaticString, isFlat: Bool, to bytes: inout [UInt8], indent: Int,
        each: (Item, inout [UInt8]) -> Void
    ) {
        func startLine(_ margin: Int) {
            bytes.append(UInt8(ascii: "\n"))
            bytes.append(contentsOf: repeatElement(UInt8(ascii: " "), count: margin))
        }
        bytes.append(brackets.utf8Start[0])
        for (index, item) in items.enumerated() {
            if index > 0 { bytes.append(text: isFlat ? ", " : ",") }
            if !isFlat { startLine(indent + 2) }
            each(item, &bytes)
        }
        if !isFlat { startLine(indent) }
        bytes.append(brackets.utf8Start[1])
    }

    /// Escapes more than JSON demands, because JSON is shown on terminals too.
    private static func quote(_ string: String, to bytes: inout [UInt8]) {
        bytes.append(UInt8(ascii: "\""))
        defer { bytes.append(UInt8(ascii: "\"")) }
        var string = string
        let isPlain = string.withUTF8 {
            $0.allSatisfy { $0 >= 0x20 && $0 < 0x7f && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\") }
        }
        guard !isPlain else { return bytes.append(text: string) }
        for scalar in string.unicodeScalars {
            if scalar == "\"" || scalar == "\\" {
                bytes.append(text: "\\\(scalar)")
            } else if scalar.isControl {
                for unit in scalar.utf16 { bytes.append(text: String(format: "\\u%04x", unit)) }
            } else {
                bytes += scalar.utf8
            }
        }
    }
}

extension [UInt8] {
    fileprivate mutating func append(text: String) {
        var text = text
        text.withUTF8 { append(contentsOf: $0) }
    }
}

protocol JSONConvertible {
    var json: JSON { get }
}

extension JSON: JSONConvertible {
    var json: JSON { self }
}

extension String: JSONConvertible {
    var json: JSON { .string(self) }
}

extension Bool: JSONConvertible {
    var json: JSON { .literal(description) }
}

extension Int: JSONConvertible {
    var json: JSON { .literal(description) }
}

extension UInt64: JSONConvertible {
    var json: JSON { .literal(description) }
}

extension Double: JSONConvertible {
    /// Twelve digits hide the noise of binary fractions, and keep a share of 1 from reading 0.9999999999999999.
    var json: JSON {
        guard isFinite else { return .null }
        if let whole = Int(exactly: self) { return whole.json }
        guard (1e-4..<1e11).contains(magnitude) else { return .literal(String(format: "%.12g", self)) }
        // That formatting would be most of the time that a large report takes, and this gives the same digits.
        var scale = 10.0
        while magnitude * scale < 1e11 { scale *= 10 }
        let rounded = (self * scale).rounded() / scale
        return Int(exactly: rounded)?.json ?? .literal(rounded.description)
    }
}

extension Optional: JSONConvertible where Wrapped: JSONConvertible {
    var json: JSON { self?.json ?? .null }
}

extension Array: JSONConvertible where Element: JSONConvertible {
    var json: JSON {
        guard count >= 16, case .object = self[0].json else { return .array(map { $0.json }) }
        return .longArray(count: count) { self[$0].json }
    }
}
