package struct OSVersion: Hashable, Sendable, CustomStringConvertible {
    /// `iOS`, `macOS` and so on.
    package let platform: String
    /// Such as `18.5`.
    package let number: String

    package init(platform: String, number: String) {
        self.platform =
            switch platform {
            case "iPhone OS": "iOS"
            case "Mac OS X": "macOS"
            default: platform
            }
        self.number = number
    }

    /// Reads `iPhone OS 26.0 (23A341)`, `iOS18` or `18.5`.
    package init(_ text: String) {
        let bytes = text.utf8
        let start: String.Index = bytes.firstIndex { $0 &- UInt8(ascii: "0") < 10 } ?? bytes.endIndex
        let platform = text[..<start]
        self.init(
            platform: String(platform.utf8.last == UInt8(ascii: " ") ? platform.dropLast() : platform),
            number: String(Substring(bytes[start...].prefix { $0 != UInt8(ascii: " ") })))
    }

    package var major: Int? { Int(Substring(number.utf8.prefix { $0 != UInt8(ascii: ".") })) }

    package var description: String { [platform, number].filter { !$0.isEmpty }.joined(separator: " ") }
}
