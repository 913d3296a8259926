// Line numbers move with every edit, and a formatter rewrites every line. So a function is followed by its name, and compared
// as a list of tokens. This is no parser: it knows Swift's declarations by their keywords, and those of C, C++ and
// Objective-C by a brace that follows a list of parameters or a method's sign.

/// A word, a number, a string or a sign.
package struct Token {
    package let text: String
    package let line: Int

    var isWord: Bool { text.utf8.first.map { SourceFile.isInWord($0) && !(0x30...0x39).contains($0) } ?? false }
}

/// A function or a computed property, from its name to its last brace.
package struct Declaration {
    package let name: String
    /// The type or extension that it is in, where that shows.
    package let owner: String?
    package let tokens: ArraySlice<Token>

    package var lines: ClosedRange<Int> { (tokens.first?.line ?? 0)...(tokens.last?.line ?? 0) }
    var words: [String] { tokens.map(\.text) }
}

/// The declarations in one version of a file.
package struct SourceFile {
    private static let typeKeywords: Set<String> = ["struct", "class", "enum", "actor", "extension", "implementation"]
    private static let namelessKeywords: Set<String> = ["init", "deinit", "subscript"]
    private static let memberKeywords: Set<String> = namelessKeywords.union(["func", "var", "let", "case"])

    package private(set) var declarations: [Declaration] = []

    package init(_ bytes: [UInt8], path: String) {
        let tokens = Self.tokens(in: bytes)
        let isSwift = path.hasSuffix(".swift")
        var owners: [String?] = []
        var start = 0
        var index = 0
        var depth = 0
        while index < tokens.count {
            switch tokens[index].text {
            case "(": depth += 1
            case ")": depth = max(0, depth - 1)
            case "}" where depth == 0:
                _ = owners.popLast()
                start = index + 1
            case ";": start = index + 1
            case "{" where depth == 0:
                let header = tokens[start..<index]
                if let name = isSwift ? Self.swiftName(in: header) : Self.cName(in: header) {
                    index = Self.closingBrace(of: index, in: tokens)
                    declarations.append(
                        Declaration(name: tokens[name].text, owner: owners.last ?? nil, tokens: tokens[name...index]))
                } else {
                    owners.append(header.lastIndex { Self.typeKeywords.contains($0.text) }.map { tokens[$0 + 1].text })
                }
                start = index + 1
            default: break
            }
            index += 1
        }
    }

    /// The place of the name that the tokens before a brace declare. Nil for a type.
    private static func swiftName(in header: ArraySlice<Token>) -> Int? {
        let keyword = header.indices.last { index in
            let text = header[index].text
            let isMember = index > header.startIndex && header[index - 1].text == "."
            let isLabel = index + 1 < header.endIndex && header[index + 1].text == ":"
            return !isMember && !isLabel && (memberKeywords.contains(text) || typeKeywords.contains(text))
        }
        guard let keyword, !typeKeywords.contains(header[keyword].text) else { return nil }
        return namelessKeywords.contains(header[keyword].text) ? keyword : min(keyword + 1, header.endIndex - 1)
    }

    private static func cName(in header: ArraySlice<Token>) -> Int? {
        let pairs = header.indices.dropLast()
        let startsLine: (Int) -> Bool = { $0 == header.startIndex || header[$0 - 1].line < header[$0].line }
        if let sign = pairs.last(where: {
            ["-", "+"].contains(header[$0].text) && header[$0 + 1].text == "(" && startsLine($0)
        }) {
            return pairs.first { $0 > sign && header[$0].text == ")" && header[$0 + 1].isWord }.map { $0 + 1 }
        }
        return pairs.first { header[$0].isWord && header[$0 + 1].text == "(" && !header[$0].text.hasPrefix("__") }
    }

    private static func closingBrace(of opening: Int, in tokens: [Token]) -> Int {
        var depth = 0
        for index in opening..<tokens.count {
            if tokens[index].text == "{" { depth += 1 }
            if tokens[index].text == "}" { depth -= 1 }
            if depth == 0 { return index }
        }
        return tokens.count - 1
    }

    // MARK: Tokens

    static func isInWord(_ byte: UInt8) -> Bool {
        byte >= 0x80 || (0x61...0x7a).contains(byte | 0x20) || (0x30...0x39).contains(byte) || byte == 0x5f
            || byte == 0x24
    }

    /// With no comments or spaces.
    private static func tokens(in bytes: [UInt8]) -> [Token] {
        let (newline, slash, star, quote, backslash) = (UInt8(0x0a), UInt8(0x2f), UInt8(0x2a), UInt8(0x22), UInt8(0x5c))
        var tokens: [Token] = []
        var index = 0
        var line = 1
        func isAt(_ first: UInt8, _ second: UInt8) -> Bool {
            index + 1 < bytes.count && bytes[index] == first && bytes[index + 1] == second
        }
        func isAtThreeQuotes() -> Bool { isAt(quote, quote) && index + 2 < bytes.count && bytes[index + 2] == quote }
        func advance(_ count: Int = 1) {
            for _ in 0..<count where index < bytes.count {
                if bytes[index] == newline { line += 1 }
                index += 1
            }
        }
        while index < bytes.count {
            let start = index
            let startLine = line
            if bytes[index] <= 0x20 {
                advance()
                continue
            } else if isAt(slash, slash) {
                while index < bytes.count, bytes[index] != newline { index += 1 }
                continue
            } else if isAt(slash, star) {
                while index < bytes.count, !isAt(star, slash) { advance() }
                advance(2)
                continue
            } else if isAtThreeQuotes() {
                advance(3)
                while index < bytes.count, !isAtThreeQuotes() { advance() }
                advance(3)
            } else if bytes[index] == quote {
                advance()
                while index < bytes.count, bytes[index] != quote, bytes[index] != newline {
                    advance(bytes[index] == backslash ? 2 : 1)
                }
                advance()
            } else if isInWord(bytes[index]) {
                while index < bytes.count, isInWord(bytes[index]) { index += 1 }
            } else {
                index += 1
            }
            tokens.append(Token(text: String(decoding: bytes[start..<index], as: UTF8.self), line: startLine))
        }
        return tokens
    }
}
