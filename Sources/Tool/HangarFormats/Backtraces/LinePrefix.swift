import HangarModel

/// What a log puts before each line of one program, such as `web-1  | 2026-10-05T12:00:00Z`.
struct LinePrefix {
    /// A number this long is a time, such as seconds since 1970.
    private static let digitsOfTime: Int = 9

    private let words: [Line]

    init(_ text: Line) {
        words = text.split(whereSeparator: \.isSpace)
    }

    /// The time in it, where that begins with the year.
    var date: Timestamp? {
        Timestamps.parse(stamps.prefix(2).joined(separator: " ".utf8)) ?? stamps.first.flatMap { Timestamps.parse($0) }
    }

    /// Its dates and times as they are written. Empty unless one is a time.
    var clock: Line { stamps.contains(where: Self.isTime) ? Line(stamps.joined(separator: " ".utf8)) : [] }

    /// What follows it in a line. Nil for a line of another program's.
    func remainder(of line: Line) -> Line? {
        var rest = line
        for word in words {
            rest = rest.drop(while: \.isSpace)
            if Self.isStamp(word), Self.isStamp(rest.firstWord), word.last?.isDigit == rest.firstWord.last?.isDigit {
                rest = rest[rest.firstWord.endIndex...]
            } else {
                guard let after = Self.skip(word, in: rest) else { return nil }
                rest = after
            }
        }
        return rest.trimmed
    }

    private var stamps: [Line] {
        words.flatMap { Self.isStamp($0) ? [$0.drop { !$0.isDigit }] : Self.numbers(in: $0).filter(Self.isTime) }
    }

    /// What follows the word, whose times may have other digits, as in `time=12:00:01`.
    private static func skip(_ word: Line, in line: Line) -> Line? {
        let times: [Range<Int>] = numbers(in: word).filter(isTime).map(\.indices)
        var (word, line) = (word, line)
        while let first = word.first {
            if first.isDigit, line.first?.isDigit == true, times.contains(where: { $0.contains(word.startIndex) }) {
                word = word.drop(while: \.isDigit)
                line = line.drop(while: \.isDigit)
            } else {
                guard line.popFirst() == word.popFirst() else { return nil }
            }
        }
        return line
    }

    /// Its runs of digits, with the marks between them that a date or a time has.
    private static func numbers(in word: Line) -> [Line] {
        word.split { !$0.isDigit && !"T:.,-".utf8.contains($0) }.compactMap { run in
            run.lastIndex(where: \.isDigit).map { run[...$0].drop { !$0.isDigit } }
        }
    }

    private static func isTime(_ number: Line) -> Bool {
        number.count { $0 == UInt8(ascii: ":") } >= 2 || number.count(where: \.isDigit) >= digitsOfTime
    }

    /// A date, a time or a count, which differs from line to line. A pod's name has letters, and must stay the same.
    private static func isStamp(_ word: Line) -> Bool {
        word.contains(where: \.isDigit) && word.allSatisfy { $0.isDigit || "TZ:.,-+/[]()|".utf8.contains($0) }
    }
}
