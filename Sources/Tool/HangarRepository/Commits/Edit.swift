/// What one commit did to one function, and how likely that is to have brought a cause.
struct Edit {
    /// How the function stands to the cause.
    enum Role {
        /// It is the cause. These are the tokens of the line that was blamed, where that is known.
        case cause(line: [String])
        /// It leads to the cause by calling this function, from so many calls away.
        case caller(of: String, distance: Int)
    }

    struct Suspicion {
        let score: Double
        /// Worded to follow "It".
        let reason: String
    }

    private static let loops: Set<String> = [
        "for", "while", "repeat", "forEach", "map", "flatMap", "compactMap", "filter", "reduce",
    ]
    /// A change in these moves work from one thread to another.
    private static let threading: Set<String> = [
        "async", "await", "sync", "Task", "detached", "main", "MainActor", "global", "wait",
    ]
    private static let keywords: Set<String> = [
        "if", "switch", "guard", "return", "while", "for", "in", "case", "try", "catch", "else", "do", "let", "var",
    ]

    /// Nil where the commit added the function.
    private let before: [String]?
    private let after: [String]
    /// The function as it is in the bad release.
    private let final: [String]

    init(before: Declaration?, after: Declaration, final: Declaration) {
        self.before = before.map { Self.essence(of: $0.words) }
        self.after = Self.essence(of: after.words)
        self.final = Self.essence(of: final.words)
    }

    /// Nil where it changed only the layout, comments or the names of variables.
    func suspicion(as role: Role, title: String) -> Suspicion? {
        guard !isCosmetic else { return nil }
        let added = Self.counts(after).filter { $1 > counts(before: $0) }.keys
        let addedCalls = Self.calls(in: after).subtracting(Self.calls(in: before ?? []))
        let lastingCalls = addedCalls.intersection(Self.calls(in: final))
        let addsLoop = before != nil && added.contains { Self.loops.contains($0) && final.contains($0) }
        let movesThread =
            before != nil && Self.threading.contains { counts(before: $0) != Self.counts(after)[$0, default: 0] }
        let isUndone = !added.isEmpty && !added.contains { Self.counts(final)[$0, default: 0] > counts(before: $0) }
        let other = Suspicion(score: isUndone ? 2 : lastingCalls.isEmpty ? 10 : 14, reason: "changed \(title)")

        switch role {
        case .cause(let tokens):
            let line = Self.essence(of: tokens)
            if before == nil {
                return Suspicion(
                    score: Self.calls(in: line).isSubset(of: addedCalls) ? 80 : 30, reason: "added \(title)")
            }
            if let call = Self.calls(in: line).intersection(lastingCalls).min() {
                return Suspicion(score: 100, reason: "made \(title) call \(call), on the line that is blamed")
            }
            if !line.isEmpty, after.contains(line), before?.contains(line) == false {
                return Suspicion(score: 55, reason: "wrote the line that is blamed")
            }
            if addsLoop { return Suspicion(score: 40, reason: "added a loop to \(title)") }
            return movesThread ? Suspicion(score: 35, reason: "changed where or how \(title) runs") : other
        case .caller(let callee, let distance):
            let nearness = 1 / (1 + Double(distance - 1) / 2)
            if addedCalls.contains(callee) {
                return Suspicion(
                    score: 70 * nearness,
                    reason: "made \(title) call \(callee)\(distance > 1 ? ", which leads to it" : "")")
            }
            if addsLoop { return Suspicion(score: 32 * nearness, reason: "added a loop to its caller \(title)") }
            if movesThread {
                return Suspicion(score: 32 * nearness, reason: "changed where or how its caller \(title) runs")
            }
            let changesCall = Self.arguments(of: callee, in: after) != Self.arguments(of: callee, in: before ?? [])
            return changesCall
                ? Suspicion(score: 25 * nearness, reason: "changed how \(title) calls \(callee)")
                : Suspicion(score: other.score / 2 * nearness, reason: "changed its caller \(title)")
        }
    }

    private var isCosmetic: Bool {
        guard let before, before.count == after.count else { return false }
        let renamed = zip(before, after).filter { $0 != $1 }
        let old = Set(before)
        let new = Set(after)
        let calls = Self.calls(in: before.dropFirst())
        // A variable's new name replaces every use of the old one.
        return renamed.allSatisfy { from, to in
            Token(text: from, line: 0).isWord && !calls.contains(from) && !new.contains(from) && !old.contains(to)
                && !Self.threading.contains(from) && !Self.threading.contains(to)
                && (from == before.first || before.contains(["let", from]) || before.contains(["var", from])
                    || before.contains(["for", from]))
        }
    }

    private func counts(before word: String) -> Int { before?.count { $0 == word } ?? 0 }

    private static func counts(_ words: [String]) -> [String: Int] {
        Dictionary(words.map { ($0, 1) }, uniquingKeysWith: +)
    }

    /// Without what a formatter adds or takes away: semicolons, trailing commas, `self.` and `return`.
    private static func essence(of words: [String]) -> [String] {
        words.indices.filter { index in
            let next = index + 1 < words.count ? words[index + 1] : ""
            let isSelf =
                words[index] == "self" && next == "." || words[index] == "." && index > 0 && words[index - 1] == "self"
            return !isSelf && words[index] != ";" && words[index] != "return"
                && !(words[index] == "," && ["]", ")"].contains(next))
        }.map { words[$0] }
    }

    /// The names before a parenthesis, and those of Objective-C's messages and of methods with a trailing closure.
    private static func calls(in words: some Collection<String>) -> Set<String> {
        let words = Array(words)
        let places = words.indices.dropLast().filter { index in
            let previous = index > 0 ? words[index - 1] : ""
            let isMessage =
                ["]", ":"].contains(words[index + 1]) && (previous == "]" || index > 1 && words[index - 2] == "[")
            return words[index + 1] == "(" || words[index + 1] == "{" && previous == "." || isMessage
        }
        return Set(places.map { words[$0] }.filter { Token(text: $0, line: 0).isWord && !keywords.contains($0) })
    }

    private static func arguments(of callee: String, in words: [String]) -> [ArraySlice<String>] {
        words.indices.filter { words[$0] == callee }.map { words[$0...].prefix(30).prefix { $0 != ")" } }
    }
}

extension Declaration {
    /// From 0 for nothing in common to 1 for the same tokens.
    func likeness(to other: Declaration) -> Double {
        let own = Set(zip(words, words.dropFirst()).map { [$0, $1] })
        let others = Set(zip(other.words, other.words.dropFirst()).map { [$0, $1] })
        return Double(own.intersection(others).count) / Double(max(1, own.union(others).count))
    }
}
