extension String {
    /// One line of Markdown that GitHub shows as this text and nothing more.
    ///
    /// A word that could mean something goes into a code span. Backslashes would not do: GitHub looks for mentions, issue
    /// numbers, commits, emoji and maths after it has parsed the Markdown, in all text but code.
    var markdown: String {
        // Scalars, since a combining mark would hide the punctuation before it from a search by character.
        let words: [[Unicode.Scalar]] = printable.unicodeScalars.split(whereSeparator: \.properties.isWhitespace).map {
            Array($0)
        }
        return words.enumerated().map { index, word in
            let end = (word.lastIndex { !",.:;".unicodeScalars.contains($0) } ?? -1) + 1
            let core = String(scalars: word[..<end])
            let ending = String(scalars: word[end...])
            guard core.isInert else { return core.codeSpan + ending }
            return index == 0 ? (core + ending).withoutBlockMarker : (core.hasPrefix("<") ? "\\" : "") + core + ending
        }.joined(separator: " ")
    }

    var longestBacktickRun: Int { utf8.split { $0 != UInt8(ascii: "`") }.map(\.count).max() ?? 0 }

    private init(scalars: some Sequence<Unicode.Scalar>) {
        self.init(String.UnicodeScalarView(scalars))
    }

    private var isInert: Bool {
        let bytes: [UInt8] = Array(lowercased().utf8)
        let isDigit: (UInt8) -> Bool = { "0123456789".utf8.contains($0) }
        let isLetter: (UInt8) -> Bool = { (UInt8(ascii: "a")...UInt8(ascii: "z")).contains($0) }
        // The figures `<0.1%` and `>99%`.
        if bytes.count > 2, "<>".utf8.contains(bytes[0]), bytes.last == UInt8(ascii: "%") {
            return bytes.dropFirst().dropLast().allSatisfy { isDigit($0) || $0 == UInt8(ascii: ".") }
        }
        guard bytes.allSatisfy({ $0 >= 0x80 || isDigit($0) || isLetter($0) || ",.;()%'\"/+-?=".utf8.contains($0) })
        else { return false }
        let isCommit = bytes.split { !isDigit($0) && !isLetter($0) }.contains { run in
            run.count >= 7 && run.allSatisfy { "0123456789abcdef".utf8.contains($0) }
        }
        // `GH-12`, and the ticket numbers that a repository may have set up to link.
        let isTicket = bytes.indices.dropFirst(2).contains {
            isLetter(bytes[$0 - 2]) && bytes[$0 - 1] == UInt8(ascii: "-") && isDigit(bytes[$0])
        }
        let isAddress = bytes.indices.contains { bytes[$0...].starts(with: "www".utf8) }
        return !isCommit && !isTicket && !isAddress
    }

    private var codeSpan: String {
        let longest = longestBacktickRun
        let fence = String(repeating: "`", count: longest + 1)
        return longest == 0 ? fence + self + fence : "\(fence) \(self) \(fence)"
    }

    /// At the start of a line, these would open a list, a quotation or a rule.
    private var withoutBlockMarker: String {
        guard let first = utf8.first, let last = utf8.last else { return self }
        if "<>".utf8.contains(first) || utf8.allSatisfy("+-".utf8.contains) { return "\\" + self }
        let isNumbered = ".)".utf8.contains(last) && utf8.dropLast().allSatisfy("0123456789".utf8.contains)
        return isNumbered ? "\(dropLast())\\\(suffix(1))" : self
    }
}
