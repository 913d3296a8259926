/// Appends JSON to a buffer in the order given. `JSONEncoder` fixes no key order, and is too slow for a large fleet.
package struct JSONWriter {
    package enum Spelling: String, CaseIterable, Sendable {
        /// As `jsonRepresentation()` writes it: indented by two, with a space on both sides of a colon.
        case pretty
        case minified
    }

    package private(set) var bytes: [UInt8] = []
    private let isPretty: Bool
    private var depth: Int = 0
    private var isFirstMember: Bool = true

    package init(_ spelling: Spelling) {
        isPretty = spelling == .pretty
    }

    /// Empties the buffer and keeps its memory.
    package mutating func removeAll() { bytes.removeAll(keepingCapacity: true) }

    /// Writes a top-level object and a line feed, so minified documents in a row are JSON Lines.
    mutating func document(_ members: (inout JSONWriter) -> Void) {
        container("{", "}", members)
        append("\n")
    }

    /// Puts Hangar's envelope around a minified document. No text in it may need escaping.
    package mutating func envelope(
        install: String, labels: [String: String], around document: (inout JSONWriter) -> Void
    ) {
        let members = labels.sorted { $0.key < $1.key }.map { #""\#($0)":"\#($1)""# }.joined(separator: ",")
        bytes += #"{"install":"\#(install)","labels":{\#(members)},"payload":"#.utf8
        document(&self)
        bytes.insert(UInt8(ascii: "}"), at: bytes.count - 1)
    }

    mutating func object(_ key: StaticString, _ members: (inout JSONWriter) -> Void) {
        begin(key)
        container("{", "}", members)
    }

    /// An object under a number, as a histogram keeps its buckets.
    mutating func object(_ key: Int, _ members: (inout JSONWriter) -> Void) {
        beginMember()
        append("\"")
        append(key)
        append(isPretty ? "\" : " : "\":")
        container("{", "}", members)
    }

    mutating func array(_ key: StaticString, _ elements: (inout JSONWriter) -> Void) {
        begin(key)
        container("[", "]", elements)
    }

    /// An object in an array.
    mutating func element(_ members: (inout JSONWriter) -> Void) {
        beginMember()
        container("{", "}", members)
    }

    mutating func field(_ key: StaticString, _ value: Int) {
        begin(key)
        append(value)
    }

    mutating func field(_ key: StaticString, _ value: Bool) {
        begin(key)
        append(value ? "true" : "false")
    }

    /// A measurement string, such as `820 ms`.
    mutating func field(_ key: StaticString, _ value: Int, _ unit: StaticString) {
        begin(key)
        append("\"")
        append(value)
        append(" ")
        append(unit)
        append("\"")
    }

    /// The text may hold line feeds, but no other control character.
    mutating func field(_ key: StaticString, _ text: String) {
        begin(key)
        append("\"")
        for byte: UInt8 in text.utf8 {
            switch byte {
            case UInt8(ascii: "\n"): append("\\n")
            case UInt8(ascii: "\""), UInt8(ascii: "\\"), UInt8(ascii: "/"): bytes += [UInt8(ascii: "\\"), byte]
            default: bytes.append(byte)
            }
        }
        append("\"")
    }

    private mutating func container(_ open: StaticString, _ close: StaticString, _ body: (inout JSONWriter) -> Void) {
        append(open)
        depth += 1
        isFirstMember = true
        body(&self)
        depth -= 1
        if isPretty, isFirstMember { append("\n") }
        breakLine()
        append(close)
        isFirstMember = false
    }

    private mutating func begin(_ key: StaticString) {
        beginMember()
        append("\"")
        append(key)
        append(isPretty ? "\" : " : "\":")
    }

    private mutating func beginMember() {
        if !isFirstMember { append(",") }
        isFirstMember = false
        breakLine()
    }

    private mutating func breakLine() {
        guard isPretty else { return }
        append("\n")
        bytes.append(contentsOf: repeatElement(UInt8(ascii: " "), count: 2 * depth))
    }

    private mutating func append(_ text: StaticString) {
        text.withUTF8Buffer { bytes.append(contentsOf: $0) }
    }

    private mutating func append(_ number: Int) {
        if number < 0 { append("-") }
        let start = bytes.count
        var rest = number.magnitude
        repeat {
            bytes.append(UInt8(ascii: "0") + UInt8(rest % 10))
            rest /= 10
        } while rest > 0
        bytes[start...].reverse()
    }
}
