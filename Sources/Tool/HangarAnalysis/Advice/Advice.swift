import HangarModel

/// A pattern that some samples match, and what the match rests on.
package struct Advice: Hashable, Sendable {
    package enum Evidence: String, CaseIterable, Sendable {
        case functionNames, libraryNames, systemCalls, threads, repetition, kernelFrames
    }

    package let pattern: Pattern
    package let evidence: Evidence

    /// Whether the libraries fit several patterns, and the name of the app's own function chose this one.
    package var isBackedByOwnName: Bool = false

    /// What hung. Nil for an app's main thread, which the patterns' own fixes speak of.
    var executor: Executor?

    package init(_ pattern: Pattern, evidence: Evidence) {
        self.pattern = pattern
        self.evidence = evidence
    }

    /// The pattern that follows from a measured kind of wait, whatever the stack.
    init?(for state: ThreadState) {
        let patterns: [ThreadState: Pattern] = [
            .blockedOnLock: .lockWait, .blockedOnFile: .fileIO, .blockedOnNetworkOrIPC: .synchronousRequest,
            .asleep: .sleep,
        ]
        guard let pattern = patterns[state] else { return nil }
        self.init(pattern, evidence: .systemCalls)
    }

    package var title: String { pattern.title }
    package var fix: String {
        let parts = executor?.fix(for: pattern) ?? [pattern.rule.fix, pattern.rule.remedy]
        return parts.compactMap(\.self).joined(separator: " ")
    }
}
