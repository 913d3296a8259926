/// How some part of a kind's weight differs between the releases.
package struct CauseShift: Sendable {
    package enum Change: String, Sendable {
        case new, grown, shrunk, gone
        /// The base lacks it, and an earlier release had it.
        case returned
        /// No change was shown, which for a rare cause says little.
        case same
    }

    /// Nil where it could not be judged.
    package internal(set) var change: Change?
    package let events: Pair<Int>
    /// Of the kind; nil for a side with no diagnostics.
    package let shares: Pair<Double?>
    /// Share times the kind's rate; nil where it could not be judged.
    package let rates: Pair<Double>?
    /// Nil also for a cause too rare to test.
    package let ratio: Ratio?
    /// Whether the candidate's rate is a storm's floor.
    package var isFloor: Bool = false

    /// Whether it is new, has returned or has grown.
    package var isBlamed: Bool { change == .new || change == .returned || change == .grown }
}

/// One cause in both releases. Its shift's figures read as its own.
@dynamicMemberLookup
package struct CauseComparison: Sendable {
    package let cause: Cause
    package internal(set) var shift: CauseShift
    /// Whether its function can be told in both builds. Without symbols it cannot.
    let isMatched: Bool

    package subscript<Value>(dynamicMember figure: KeyPath<CauseShift, Value>) -> Value { shift[keyPath: figure] }

    /// Gives the order of `KindComparison.causes`.
    var sortKey: (Int, Double, String) {
        let sizes: Pair<Double> = shift.rates ?? shift.shares.map { $0 ?? 0 }
        let rank: Int =
            switch shift.change {
            case .new, .returned, .grown: 0
            case .shrunk, .gone: 1
            case .same: 2
            case nil: 3
            }
        return (rank, -abs(sizes.candidate - sizes.base), cause.id)
    }
}
