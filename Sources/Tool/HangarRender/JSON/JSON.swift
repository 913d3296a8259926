import Foundation

/// A JSON value whose keys stay in the order written, so that a document leads with its answer.
package enum JSON {
    case literal(String)
    case string(String)
    case array([JSON])
    case object([(key: String, value: JSON)])

    static let null: JSON = .literal("null")

    init(_ members: KeyValuePairs<String, any JSONConvertible>) {
        self = .object(members.map { ($0.key, $0.value.json) })
    }

    /// A container that holds no other stays on one line.
    package func text(indent: Int = 0) -> String {
        var bytes: [UInt8] = []
        write(to: &bytes, indent: indent)
        return String(decoding: bytes, as: UTF8.self)
    }

    private var isScalar: Bool {
        switch self {
        case .literal, .string: true
        case .array(let items): items.isEmpty
        case .object(let members): members.isEmpty
        }
    }

    private func write(to bytes: inout [UInt8], indent: Int) {
        switch self {
        case .literal(let literal): bytes.append(text: literal)
        case .string(let string): Self.quote(string, to: &bytes)
        case .array(let items):
            Self.write(
                items, brackets: "[]", isFlat: indent > 0 && items.allSatisfy(\.isScalar), to: &bytes, indent: indent
            ) { item, bytes in
                item.write(to: &bytes, indent: indent + 2)
            }
        case .object(let members):
            Self.write(
                members, brackets: "{}", isFlat: indent > 0 && members.allSatisfy(\.value.isScalar), to: &bytes,
                indent: indent
            ) { member, bytes in
                Self.quote(member.key, to: &bytes)
                bytes.append(text: ": ")
                member.value.write(to: &bytes, indent: indent + 2)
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
        // Foundation's formatting would be most of the time that a large report takes.
        return withUnsafeTemporaryAllocation(of: CChar.self, capacity: 32) { digits in
            let length = withVaList([self]) { vsnprintf(digits.baseAddress, digits.count, "%.12g", $0) }
            return .literal(String(decoding: UnsafeRawBufferPointer(digits).prefix(Int(length)), as: UTF8.self))
        }
    }
}

extension Optional: JSONConvertible where Wrapped: JSONConvertible {
    var json: JSON { self?.json ?? .null }
}

extension Array: JSONConvertible where Element: JSONConvertible {
    var json: JSON { .array(map(\.json)) }
}
