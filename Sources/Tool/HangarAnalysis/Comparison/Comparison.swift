import HangarModel

/// The answer to `hangar compare`: is the candidate release worse for the same devices, and why.
package struct Comparison: Sendable {
    /// One of the two releases, with all the builds that its name matches.
    package struct Side: Sendable {
        /// As the user gave it or, for `latest` and `previous`, the name of the build.
        package let name: String
        /// Oldest first.
        package let releases: [Release]
        /// Each build's own figures, not adjusted for the mix of devices.
        package let summaries: [ReleaseSummary]
        /// The metric payloads of one source, without those that span versions.
        package let payloads: Int
        package let payloadsSpanningVersions: Int
        package let undatedPayloads: Int
        /// The days from which there are payloads.
        package let days: Int
    }

    /// The chance that all the metrics' intervals hold at once. The causes' intervals have the same, among themselves.
    package static let confidence: Double = 0.95
    package static let usualTolerance: Double = 0.1

    package let app: String?
    package let isSimulated: Bool
    package let base: Side
    package let candidate: Side
    /// The largest change that counts as none: 0.1 for 10%.
    package let tolerance: Double
    package let verdict: Verdict
    /// Why the comparison could not be made in full, unless it found the candidate worse all the same.
    package let gap: Gap?
    /// Kinds of which the candidate has too many diagnostics, though no metric shows that yet.
    package let storms: [Storm]
    /// The hang rate always, and whatever else either side gives. An exit reason that never occurred is absent.
    package let metrics: [MetricComparison]
    /// Each kind of which either side has diagnostics, in the kinds' order.
    package private(set) var kinds: [KindComparison]
    /// The symbols that either side lacks, most valuable first.
    package let missingSymbols: [Summary.MissingSymbols]
    /// Diagnostics that have the candidate's version and no bundle id. They may be another app's, and are left out.
    package let anonymousEvents: Int

    /// `fold` should hold these two releases alone, so that its roll-up is decided for them, and `filter` is what it was
    /// read with. `fleet` gives the payloads of all releases, and is called only where there may be a storm.
    package init(
        base: String, candidate: String, fold: Fold, filter: Filter = Filter(), tolerance: Double,
        installs: InstallSample.Fetch = { _, _ in [] }, fleet: (() throws -> CohortTotals)? = nil
    ) throws {
        let known = Set(fold.cohorts.cells.keys.lazy.map(\.context.release)).union(fold.summary.releases.map(\.release))
        let given = Pair(base, candidate)
        let releases = try ReleaseChoice.releases(
            named: given, among: fold.order.sorted(known), history: fold.history, scope: filter)
        let names = given.map(with: releases) { ReleaseAlias(named: $0) == nil ? $0 : $1[0].name }
        try self.init(releases, named: names, fold: fold, tolerance: tolerance, installs: installs, fleet: fleet)
    }

    /// The same for builds that have been chosen already. Each side's are oldest first.
    package init(
        _ releases: Pair<[Release]>, named names: Pair<String>, fold: Fold, tolerance: Double,
        installs: InstallSample.Fetch, fleet: (() throws -> CohortTotals)?
    ) throws {
        let summary = fold.summary
        var strata = Strata(fold.cohorts, releases: releases)
        strata.arrangeByDay()
        self.base = strata.side(\.base, named: names.base, releases: releases.base, summary: summary)
        self.candidate = strata.side(
            \.candidate, named: names.candidate, releases: releases.candidate, summary: summary)
        strata.installs = try InstallSample(
            of: releases, payloads: Pair(self.base.payloads, self.candidate.payloads), fetch: installs)
        self.tolerance = tolerance
        app = releases.base[0].app
        isSimulated = releases.base[0].isSimulated

        let rates: [AdjustedRates] = strata.measures.concurrentMap { AdjustedRates($0, in: strata) }
        let tail: Double = Self.tail(tests: rates.count { $0.estimates != nil })
        metrics = rates.map {
            MetricComparison($0, tail: tail, tolerance: tolerance)
                .reconsidered(in: &strata, tail: tail, tolerance: tolerance)
        }
        let measuredAsWorse = Set(metrics.filter { $0.verdict == .worse }.compactMap(\.measure.kind))
        let stormsIn: (CohortTotals) -> [Storm] = { cohorts in
            Storm.all(in: fold, strata: strata, fleet: cohorts).filter { !measuredAsWorse.contains($0.group.kind) }
        }
        // More releases only add use, so where these two show no storm, the whole fleet shows none.
        let suspected = stormsIn(fold.cohorts)
        storms = try suspected.isEmpty ? [] : fleet.map { stormsIn(try $0()) } ?? suspected
        let verdicts = metrics.map(\.verdict)
        let isWorse = verdicts.contains(.worse) || !storms.isEmpty
        gap = isWorse ? nil : Gap(in: metrics)
        if isWorse {
            verdict = .worse
        } else if gap != nil {
            verdict = .inconclusive
        } else {
            verdict = verdicts.contains(.better) ? .better : metrics[0].verdict
        }
        kinds = KindComparison.all(in: summary, strata: strata, storms: storms, tolerance: tolerance)
        let anonymous = summary.releases.filter { entry in
            entry.release.app == nil && releases.candidate.contains { $0.app != nil && $0.name == entry.release.name }
        }
        anonymousEvents = anonymous.flatMap(\.events.values).reduce(0, +)
        missingSymbols = summary.missingSymbols.filter { entry in
            releases.both.joined().contains(where: entry.releases.contains)
        }
    }

    /// The causes that could be judged: by kind, then as in `KindComparison.causes`.
    package var causes: [CauseComparison] { kinds.flatMap(\.causes).filter { $0.change != nil } }

    /// A cause is new only if no earlier release had it. `earlier` has the newest such release for each cause that has one.
    package mutating func markReturned(lastSeenIn earlier: [CauseKey: Release]) {
        for kind in kinds.indices {
            for index in kinds[kind].causes.indices where kinds[kind].causes[index].change == .new {
                guard earlier[CauseKey(kinds[kind].causes[index].cause)] != nil else { continue }
                kinds[kind].causes[index].shift.change = .returned
            }
        }
    }

    /// The chance left beyond each end of an interval, by Bonferroni's rule, which holds however the tests are related.
    static func tail(tests: Int) -> Double { (1 - confidence) / 2 / Double(max(tests, 1)) }
}
