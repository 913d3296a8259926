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
        let groups = summary.groups.filter { $0.group.owner.isOfSameApp(as: app) }
        let judges: [CauseJudge] = Kind.allCases.compactMap { kind in
            let bySource: [CauseJudge] = Source.allCases.compactMap { source in
                guard let own = groups.first(where: { $0.group.kind == kind && $0.group.source == source }) else {
                    return nil
                }
                let storm = storms.first { $0.group == own.group }
                return CauseJudge(own, strata: strata, storm: storm, missingSymbols: summary.missingSymbols)
            }
            return bySource.first { $0.storm != nil } ?? bySource.first { !$0.events.both.contains(0) }
                ?? bySource.first { $0.events != Pair(0, 0) }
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
