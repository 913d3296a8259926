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
        let isUndone = !added.isEmpty && !added.contains { Self.counts(final)[$0, default: 0] > counts(before: $0) }
        let otherScore: Double =
            if isUndone {
                2
            } else if addsLoop {
                18
            } else if lastingCalls.isEmpty {
                10
            } else {
                14
            }
        let other = Suspicion(score: otherScore, reason: "changed \(title)")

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
            if let change = Self.calls(in: line).sorted().compactMap({ change(toCallOf: $0, in: title) }).max(by: {
                $0.score < $1.score
            }) {
                return change
            }
            let wroteLine = !line.isEmpty && after.contains(line) && before?.contains(line) == false
            return wroteLine ? Suspicion(score: 45, reason: "wrote the line that is blamed") : other
        case .caller(let callee, let distance):
            let nearness = 1 / (1 + Double(distance - 1) / 2)
            if addedCalls.contains(callee) {
                return Suspicion(
                    score: 70 * nearness,
                    reason: "made \(title) call \(callee)\(distance > 1 ? ", which leads to it" : "")")
            }
            guard let change = change(toCallOf: callee, in: title) else {
                return Suspicion(score: other.score / 2 * nearness, reason: "changed its caller \(title)")
            }
            return Suspicion(score: change.score * 0.8 * nearness, reason: change.reason)
        }
    }

    /// What it did to a call that is on the way to the cause. Nil where it left that as it was.
    private func change(toCallOf callee: String, in title: String) -> Suspicion? {
        guard let before else { return nil }
        let around = (
            before: Self.surroundings(of: callee, in: before), after: Self.surroundings(of: callee, in: after)
        )
        if !around.after.subtracting(around.before).isDisjoint(with: Self.loops) {
            return Suspicion(score: 75, reason: "put the call of \(callee) in \(title) into a loop")
        }
        if !around.after.symmetricDifference(around.before).isDisjoint(with: Self.threading) {
            return Suspicion(score: 75, reason: "changed on which thread or task \(title) calls \(callee)")
        }
        let arguments = (before: Self.arguments(of: callee, in: before), after: Self.arguments(of: callee, in: after))
        guard arguments.before != arguments.after else { return nil }
        let largest: ([ArraySlice<String>]) -> Double? = {
            $0.joined().compactMap { Double($0.replacing("_", with: "")) }.max()
        }
        if let old = largest(arguments.before), let new = largest(arguments.after), new > old {
            return Suspicion(score: 70, reason: "raised a number that \(title) passes to \(callee)")
        }
        return Suspicion(score: 45, reason: "changed what \(title) passes to \(callee)")
    }

    /// The words that open each block around a call, apart from the function's own, and an `await` before it.
    private static func surroundings(of callee: String, in words: [String]) -> Set<String> {
        var openings: [ArraySlice<String>] = []
        var found: Set<String> = []
        for (index, word) in words.enumerated() {
            let lead = words[..<index].suffix(word == "{" ? 12 : 3)
            let statement = lead[((lead.lastIndex { $0 == "{" || $0 == "}" } ?? lead.startIndex - 1) + 1)...]
            if word == "{" { openings.append(statement) }
            if word == "}" { _ = openings.popLast() }
            if word == callee, !openings.isEmpty {
                found.formUnion(Array(openings.dropFirst().joined()) + statement.filter { $0 == "await" })
            }
        }
        return found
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
