import HangarModel

/// What some samples show of what their thread was doing, and what would help. The shares are of those samples.
package struct Diagnosis: Sendable {
    package let states: [Portion<ThreadState>]
    /// Those of `states` that were mostly measured. The others were inferred from the stack.
    package let measuredStates: Set<ThreadState>
    package let advice: [Portion<Advice>]
    /// Where the libraries fit several patterns and nothing chooses among them. None of these is prescribed.
    package let possibilities: [Portion<[Pattern]>]
    /// The functions in which other threads held the locks that it waited for.
    package let lockHolders: [Portion<Label>]
}

/// Adds up the evidence for a diagnosis.
struct DiagnosisLedger {
    private var weight: Weight = .zero
    private var states: [ThreadState: Weight] = [:]
    private var measured: [ThreadState: Weight] = [:]
    private var advice: [Advice: Weight] = [:]
    private var possibilities: [[Pattern]: Weight] = [:]
    private var lockHolders: [Label: Weight] = [:]

    /// Advice is given where its pattern covers this much of the samples.
    private static let adviceFloor: Double = 0.2

    mutating func add(_ part: Weight, with evidence: Evidence) {
        let seen = evidence.match
        let circumstance = evidence.circumstance
        weight += part
        if let state = circumstance.measuredState ?? seen.state { states[state, default: .zero] += part }
        if let state = circumstance.measuredState { measured[state, default: .zero] += part }
        if var found = seen.advice {
            found.executor = circumstance.executor
            advice[found, default: .zero] += part
        }
        if !seen.possibilities.isEmpty { possibilities[seen.possibilities, default: .zero] += part }
        if let holder = circumstance.lockHolder, circumstance.measuredState == .blockedOnLock {
            lockHolders[holder, default: .zero] += part
        }
        if circumstance.hasManyThreads { advice[Advice(.manyThreads, evidence: .threads), default: .zero] += part }
        if circumstance.cycle != nil { advice[Advice(.recursion, evidence: .repetition), default: .zero] += part }
    }

    var diagnosis: Diagnosis {
        Diagnosis(
            states: states.portions(of: weight, name: \.rawValue),
            measuredStates: Set(measured.filter { $1.share(of: states[$0] ?? .zero) > 0.5 }.keys),
            advice: strongestAdvice,
            possibilities: possibilities.portions(of: weight) { $0.map(\.rawValue).joined() }
                .filter { $0.share >= Self.adviceFloor },
            lockHolders: lockHolders.portions(of: weight, name: \.causeID))
    }

    /// One entry a pattern, with the evidence that most of its samples had.
    private var strongestAdvice: [Portion<Advice>] {
        let all = advice.portions(of: weight) {
            "\($0.pattern.rawValue) \($0.evidence.rawValue) \($0.isBackedByOwnName) \($0.executor?.rawValue ?? "")"
        }
        let patterns = all.count < 2 ? all.map(\.item.pattern) : Pattern.allCases
        let byPattern = patterns.compactMap { pattern in
            let matches = all.filter { $0.item.pattern == pattern }
            return matches.first.map { Portion(item: $0.item, share: matches.reduce(0) { $0 + $1.share }) }
        }
        return byPattern.filter { $0.share >= Self.adviceFloor }.sorted { $0.share > $1.share }
    }
}
