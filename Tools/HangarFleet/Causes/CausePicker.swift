/// Chooses what each part of a diagnostic is blamed on.
package struct CausePicker: Sendable {
    package enum Method: Sendable {
        /// Independent draws, with the sampling noise of a real fleet.
        case random
        /// Always the cause furthest behind its share, so that even a small fleet comes out close to the mix.
        case quota
    }

    private let causes: [Cause]
    private let shares: [Double]
    private let method: Method
    private var given: [Double]

    /// Nil when the mix has no cause of this kind.
    init?(kind: Cause.Kind, mix: [Cause: Double], method: Method) {
        // In declared order: a dictionary's differs from run to run.
        causes = Cause.allCases.filter { $0.kind == kind && mix[$0, default: 0] > 0 }
        guard !causes.isEmpty else { return nil }
        let weights = causes.compactMap { mix[$0] }
        let total = weights.reduce(0, +)
        shares = weights.map { $0 / total }
        given = weights.map { _ in 0 }
        self.method = method
    }

    mutating func pick(weight: Double, using random: inout SeededRandom) -> Cause {
        let index = method == .random ? random.index(weightedBy: shares) : furthestBehind(adding: weight)
        given[index] += weight
        return causes[index]
    }

    private func furthestBehind(adding weight: Double) -> Int {
        let total = given.reduce(weight, +)
        let owed = zip(shares, given).map { $0 * total - $1 }
        return owed.indices.reduce(0) { owed[$1] > owed[$0] ? $1 : $0 }
    }
}
