/// Breaks text into lines of 80 columns.
package enum Wrapping: Sendable {
    /// For a terminal. A word that is longer than a line is broken, and a name of several lines is shortened.
    case screen
    /// For a pipe or a file, which is searched and copied from. A path or a name stays whole, however long its line gets.
    case keepingNames

    static let width: Int = 80
    /// A SwiftUI view's type can fill a screen.
    private static let longestNameOnScreen: Int = 240

    /// `first` and `rest` go before the first line and the others.
    package func lines(of text: String, first: String = "", rest: String = "", width: Int = 80) -> [String] {
        var lines: [String] = []
        var line = first
        var used = first.count
        var isEmpty = true
        for piece in pieces(of: text.printable) {
            if !isEmpty, used + 1 + piece.columns > width {
                lines.append(line)
                line = rest
                used = rest.count
            } else if !isEmpty {
                line += " "
                used += 1
            }
            for scalar in piece.unicodeScalars {
                if self == .screen, used + scalar.columns > width {
                    lines.append(line)
                    line = rest
                    used = rest.count
                }
                line.unicodeScalars.append(scalar)
                used += scalar.columns
            }
            isEmpty = false
        }
        return lines + [line]
    }

    /// The parts between which a line may end.
    private func pieces(of text: String) -> [String] {
        let whole = Self.joiningNames(text.split(separator: " "))
        guard self == .screen else { return whole }
        let shortened = whole.map { $0.contains("<") ? $0.clipped(to: Self.longestNameOnScreen) : $0 }
        return shortened.flatMap { $0.split(separator: " ").map(String.init) }
    }

    /// Joins the words of each name or path that has spaces in it: `-[Pantry reload]`, `Pair<Int, Int>`, `/My App/A.swift`.
    private static func joiningNames(_ words: [Substring]) -> [String] {
        let closers = closingWords(words)
        var pieces: [String] = []
        var start = 0
        while start < words.count {
            var end = start
            var index = start
            while index <= end {
                end = max(end, closers[index], endOfPath(from: index, in: words))
                index += 1
            }
            pieces.append(words[start...end].joined(separator: " "))
            start = end + 1
        }
        return pieces
    }

    /// For each word, the last one that closes a bracket which it opens. A bracket at a word's start opens a remark.
    private static func closingWords(_ words: [Substring]) -> [Int] {
        var closers = Array(words.indices)
        var open: [(closer: Character, word: Int?)] = []
        let pairs: [Character: Character] = ["(": ")", "[": "]", "<": ">"]
        for (number, word) in words.enumerated() {
            for (place, character) in word.enumerated() {
                if let closer = pairs[character] {
                    open.append((closer, place > 0 ? number : nil))
                } else if character == open.last?.closer, let opener = open.removeLast().word {
                    closers[opener] = number
                }
            }
        }
        return closers
    }

    /// A folder's name may have several words, and the next slash shows that the path went on. The text may start with one.
    private static func endOfPath(from start: Int, in words: [Substring]) -> Int {
        let isPath: (Substring) -> Bool = { $0.contains("/") && !$0.hasSuffix("/h") && !$0.hasSuffix("/s") }
        guard start == 0 || isPath(words[start]) else { return start }
        for index in words.indices[start...].prefix(start == 0 && !isPath(words[0]) ? 4 : 8).dropFirst() {
            if words[index - 1].last.map(",.:;".contains) == true { break }
            if isPath(words[index]) { return index }
        }
        return start
    }
}
