/// Adds up what was planted in a set of diagnostics: the answer that a report on them must give.
package struct CauseTally: Sendable {
    private var weights: [Cause: Double] = [:]
    private var eventCounts: [Cause: Int] = [:]

    package init() {}

    package mutating func add(_ diagnostic: Diagnostic) {
        let total = Double(diagnostic.samples.values.reduce(0, +))
        for (cause, count) in diagnostic.samples {
            weights[cause, default: 0] += diagnostic.incident.weight * Double(count) / total
            eventCounts[cause, default: 0] += 1
        }
    }

    /// In seconds, bytes or events, by kind.
    package func weight(of cause: Cause) -> Double { weights[cause, default: 0] }

    /// The diagnostics with at least one sample of this cause.
    package func events(of cause: Cause) -> Int { eventCounts[cause, default: 0] }

    /// The cause's part of its kind's weight, from 0 to 1.
    package func share(of cause: Cause) -> Double {
        let total = Cause.allCases.filter { $0.kind == cause.kind }.map(weight).reduce(0, +)
        return total > 0 ? weight(of: cause) / total : 0
    }
}
