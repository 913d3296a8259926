import HangarModel

/// The diagnostics of one kind in both releases, from one source.
package struct KindComparison: Sendable {
    /// Why causes could not be judged.
    package enum Obstacle: String, Sendable {
        /// No metric measures what this kind's shares are shares of.
        case kindHasNoRate
        /// The metric payloads give no rate with an interval.
        case rateUnknown
        /// A side has a rate above zero and no diagnostics to share it out.
        case noDiagnostics
        /// Addresses cannot be matched between builds. Causes in other binaries are still judged.
        case missingSymbols
    }

    package let group: Group
    /// What the rates measure; nil where the kind has none.
    package let measure: CohortTotals.Measure?
    /// On the common mix of devices: hang seconds, or exits, per foreground hour.
    package let rates: Pair<Double>?
    /// Whether the candidate's rates are a storm's floors.
    package let isFloor: Bool
    package let events: Pair<Int>
    /// Each side's total weight, in seconds, bytes or events.
    package let weights: Pair<Double>
    /// New and grown first, then shrunk and gone, then the rest; within each, the largest change first.
    package internal(set) var causes: [CauseComparison]
    /// The time for which no function of the app's is to blame.
    package let unattributed: CauseShift
    /// Nil where every cause that matters was judged.
    package let obstacle: Obstacle?

    static func all(in summary: Summary, strata: Strata, storms: [Storm], tolerance: Double) -> [KindComparison] {
        let app = strata.releases.base[0]
        let groups = summary.groups.filter { $0.group.app == app.app && $0.group.isSimulated == app.isSimulated }
        let judges: [CauseJudge] = Kind.allCases.compactMap { kind in
            let judges: [CauseJudge] = Source.allCases.compactMap { source in
                guard let own = groups.first(where: { $0.group.kind == kind && $0.group.source == source }) else {
                    return nil
                }
                let storm = storms.first { $0.group == own.group }
                return CauseJudge(own, strata: strata, storm: storm, missingSymbols: summary.missingSymbols)
            }
            return judges.first { $0.storm != nil } ?? judges.first { !$0.events.both.contains(0) }
                ?? judges.first { $0.events != Pair(0, 0) }
        }
        let tail: Double = Comparison.tail(tests: judges.reduce(0) { $0 + $1.tests })
        return judges.concurrentMap { judge in
            KindComparison(
                group: judge.summary.group, measure: judge.storm?.measure ?? judge.adjusted?.measure,
                rates: judge.storm?.rates ?? judge.adjusted?.rates, isFloor: judge.storm != nil,
                events: judge.events, weights: judge.weights,
                causes: judge.causes(tail: tail, tolerance: tolerance).sorted { $0.sortKey < $1.sortKey },
                unattributed: judge.unattributed(tail: tail, tolerance: tolerance),
                obstacle: judge.obstacle ?? (judge.unmatchedBinaries.isEmpty ? nil : .missingSymbols))
        }
    }
}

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

/// One cause in both releases. Its trend's figures read as its own.
@dynamicMemberLookup
package struct CauseComparison: Sendable {
    package let cause: Cause
    package internal(set) var trend: CauseShift
    /// Whether its function can be told in both builds. Without symbols it cannot.
    let isMatched: Bool

    package subscript<Value>(dynamicMember figure: KeyPath<CauseShift, Value>) -> Value { trend[keyPath: figure] }

    fileprivate var sortKey: (Int, Double, String) {
        let sizes: Pair<Double> = trend.rates ?? trend.shares.map { $0 ?? 0 }
        let rank: Int = trend.isBlamed ? 0 : trend.change == nil ? 3 : trend.change == .same ? 2 : 1
        return (rank, -abs(sizes.candidate - sizes.base), cause.id)
    }
}
