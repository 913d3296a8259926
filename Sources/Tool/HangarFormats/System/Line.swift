import Foundation

/// A piece of a text report. Bytes, since a spindump can have half a million lines, and need not be valid UTF-8.
typealias Line = ArraySlice<UInt8>

extension UInt8 {
    var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
    var isSpace: Bool { self <= UInt8(ascii: " ") }
}

extension Line {
    var string: String { String(decoding: self, as: UTF8.self) }

    var trimmed: Line {
        let rest: Line = drop(while: \.isSpace)
        return rest[..<(rest.lastIndex { !$0.isSpace }.map { $0 + 1 } ?? rest.startIndex)]
    }

    var firstWord: Line { drop(while: \.isSpace).prefix { !$0.isSpace } }

    /// The whole line as a number: decimal, or hex after `0x`.
    var number: UInt64? {
        guard count <= 20 else { return nil }
        return has(prefix: "0x") || has(prefix: "0X") ? UInt64(dropFirst(2).string, radix: 16) : UInt64(string)
    }

    /// `Key: value`, with the key in lower case.
    var field: (key: String, value: Line)? {
        let text: Line = trimmed
        guard let first = text.first, (first | 0x20) &- UInt8(ascii: "a") < 26,
            let colon = text.prefix(40).firstIndex(of: UInt8(ascii: ":"))
        else { return nil }
        return (text[..<colon].string.lowercased(), text[(colon + 1)...].trimmed)
    }

    func has(prefix: String) -> Bool { starts(with: prefix.utf8) }
    func has(suffix: String) -> Bool { self.suffix(suffix.utf8.count).elementsEqual(suffix.utf8) }
    func has(_ mark: String) -> Bool { cut(at: mark) != nil }

    /// What stands before and after the first mark.
    func cut(at mark: String) -> (before: Line, after: Line)? { cut(at: mark, trying: indices) }
    func cut(atLast mark: String) -> (before: Line, after: Line)? { cut(at: mark, trying: indices.reversed()) }

    /// What stands before and inside the brackets that end the line, which may hold brackets themselves.
    var lastBrackets: (before: Line, inside: Line)? {
        guard last == UInt8(ascii: ")") else { return nil }
        var depth: Int = 0
        for index in indices.reversed() {
            depth += self[index] == UInt8(ascii: ")") ? 1 : self[index] == UInt8(ascii: "(") ? -1 : 0
            if depth == 0 { return (self[..<index], self[(index + 1)...].dropLast()) }
        }
        return nil
    }

    /// `name + 12`. `sample` lists several numbers for a function that it met at several places.
    var sum: (name: Line, number: UInt64)? {
        guard let (name, rest) = cut(atLast: " + "),
            let number = rest.trimmed.prefix(while: { $0 != UInt8(ascii: ",") }).number
        else { return nil }
        return (name.trimmed, number)
    }

    /// The number at the start of `12.5s` or `1080.00 MB`, and the first letter of its unit.
    var quantity: (value: Double, unit: Character?)? {
        let digits: Line = trimmed.prefix(24).prefix { $0.isDigit || ".,".utf8.contains($0) }
        guard let value = Double(digits.string.replacing(",", with: ".")) else { return nil }
        return (value, self[digits.endIndex...].trimmed.first.map { Character(Unicode.Scalar($0)) })
    }

    /// Apple counts disk writes in thousands, and memory in 1,024s.
    func bytes(base: Double) -> Double? {
        quantity.map { value, unit in
            (value * pow(base, Double(["K": 1, "k": 1, "M": 2, "G": 3, "T": 4][unit ?? "B"] ?? 0))).rounded()
        }
    }

    private func cut(at mark: String, trying places: some Sequence<Int>) -> (before: Line, after: Line)? {
        let first: UInt8? = mark.utf8.first
        return places.first { self[$0] == first && self[$0...].starts(with: mark.utf8) }
            .map { (self[..<$0], self[($0 + mark.utf8.count)...]) }
    }
}

/// The `Key: value` lines of a report, by key in lower case. The first of each counts.
struct Fields {
    private var values: [String: Line] = [:]

    init(_ lines: some Sequence<Line>) {
        for case (let key, let value)? in lines.lazy.map(\.field) where values[key] == nil { values[key] = value }
    }

    /// `???` is how these reports write that they do not know.
    subscript(key: String) -> Line? { values[key].flatMap { $0.isEmpty || $0.has(prefix: "???") ? nil : $0 } }
}
