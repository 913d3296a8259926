import HangarModel

/// Diagnostics from the candidate that are too many for any amount of use that it can have had.
///
/// Diagnostics come at once and metrics a day later, so a new release has crashes before it has hours to divide them by.
/// But on each day its use is at most the whole fleet's, and that puts a floor under its rate.
package struct Storm: Sendable {
    package let group: Group
    package let events: Pair<Int>
    /// Where the storm is in the newest of the candidate's builds, and the others hide it: that build.
    package private(set) var build: Release?
    /// The base's rate and the candidate's floor, in events or hang seconds per foreground hour.
    package var rates: Pair<Double> { estimates.map(\.value) }
    /// The ratio of the candidate's floor to the base's rate.
    package let ratio: Ratio
    /// The days on which the candidate was seen, and the foreground hours on the fleet's busiest day.
    package let days: Int
    package let fleetHours: Double
    /// The candidate's own use, where Sentry's sessions give that. They come as soon as its diagnostics do.
    package let sessionHours: Double?
    /// Whether it is still a storm when a few installs in a loop, or one model's reports that may be one device's, count once.
    package let isWidespread: Bool
    let estimates: Pair<Estimate>

    /// The floor must be shown to be this many times the base's rate, since a release's day may be the fleet's busiest yet.
    private static let margin: Double = 2

    package var measure: CohortTotals.Measure { .rate(of: group.kind) }

    /// One for each kind that has a storm. `fleet` has the payloads of all the app's releases.
    static func all(in fold: Fold, strata: Strata, fleet: CohortTotals) -> [Storm] {
        let app = strata.releases.base[0]
        let groups = fold.sortedRankings.map(\.summary).filter {
            $0.group.owner.isOfSameApp(as: app) && $0.group.isCounted
        }
        return Kind.withRates.compactMap { kind in
            groups.lazy.filter { $0.group.kind == kind }.compactMap { group in
                Storm(group, beside: groups, in: fold, strata: strata, fleet: fleet)
                    ?? inNewestBuild(of: group, beside: groups, in: fold, strata: strata, fleet: fleet)
            }.first
        }
    }

    private static func inNewestBuild(
        of summary: GroupSummary, beside groups: [GroupSummary], in fold: Fold, strata: Strata, fleet: CohortTotals
    ) -> Storm? {
        guard let newest = strata.releases.candidate.dropFirst().last else { return nil }
        let alone = Strata(fleet, releases: Pair(strata.releases.base, [newest]))
        var storm = Storm(summary, beside: groups, in: fold, strata: alone, fleet: fleet)
        storm?.build = newest
        return storm
    }

    private init?(
        _ summary: GroupSummary, beside groups: [GroupSummary], in fold: Fold, strata: Strata, fleet: CohortTotals
    ) {
        let releases = strata.releases
        group = summary.group
        events = summary.releases.events(in: releases)
        // A hang counts as long as it does in a metric, at most.
        let amounts = summary.releases.weights(in: releases).map(with: events) { weight, count in
            min(weight, Double(count) * Metrics.longestCounted)
        }
        guard amounts.candidate > 0, let base = BaseUse(.rate(of: group.kind), strata: strata) else {
            return nil
        }
        // With no counter and no diagnostics at all from the base, the team may only just have begun to collect them.
        let hasBaseReports = groups.contains { other in
            other.group.source == summary.group.source && other.releases.contains { releases.base.contains($0.release) }
        }
        guard base.counted != nil || hasBaseReports else { return nil }

        var seen = ReportingDays()
        for entry in strata.entries(of: base.source).candidate { seen.add(entry.day, payloads: entry.cell.payloads) }
        for own in groups.flatMap({ other in releases.candidate.compactMap { other.days[$0] } }) {
            seen = seen.joined(with: own)
        }
        days = seen.count
        fleetHours = fleet.busiestDay(of: releases.base[0], source: base.source) / 3600
        let sessions = Moments(.exits(.crash), over: strata.entries(of: .sentry).candidate)
        // Where the sessions count the kind themselves, as they do crashes, the comparison of rates says more.
        let hasSessions = base.source == .sentry && Double(sessions.payloads) >= MetricComparison.leastPayloads
        sessionHours = hasSessions && base.counted == nil ? sessions.use / 3600 : nil
        let mostHours = sessionHours ?? fleetHours * Double(days)
        guard mostHours > 0 else { return nil }

        // The base's own diagnostics count too. Where a team keeps only a sample of its metrics, they raise its rate as much
        // as the candidate's floor is raised.
        let each = amounts.candidate / Double(events.candidate)
        let baseStep = max(base.dispersion, each)
        let before = Estimate(value: max(base.counted ?? 0, amounts.base) / base.hours, step: baseStep / base.hours)
        let floor = Estimate(
            value: amounts.candidate / mostHours, step: max(Reach.reportsInALoop * each, baseStep) / mostHours)
        guard floor.value > Self.margin * before.value else { return nil }

        // Counted by install, the floor is lower, but each report is worth more.
        let reach = fold.reach(in: group) { releases.candidate.contains($0.context.release) }
        let byInstall = Pair(before, reach.estimate(over: mostHours / each, leastStep: baseStep / each))
        let tail = Comparison.tail(tests: Kind.withRates.count)
        isWidespread = byInstall.ratio(tail: tail).low > Self.margin
        estimates = Pair(before, floor).ratio(tail: tail).low > Self.margin ? Pair(before, floor) : byInstall
        ratio = estimates.ratio(tail: tail)
        guard ratio.low > Self.margin else { return nil }
    }
}

/// What the base's metric payloads say of one figure.
private struct BaseUse {
    let source: Source
    let hours: Double
    /// The exits or the hang seconds, where the payloads count them.
    let counted: Double?
    /// How much of that one independent observation is.
    let dispersion: Double

    /// Where the payloads lack the figure, the hang rate or the crash rate still gives the hours.
    init?(_ measure: CohortTotals.Measure, strata: Strata) {
        for given in [measure, .metric(.hangRate), .exits(.crash)] {
            for source in Source.allCases {
                let moments = Moments(given, over: strata.entries(of: source).base)
                guard Double(moments.payloads) >= MetricComparison.leastPayloads, moments.use > 0 else { continue }
                self.source = source
                hours = moments.use / 3600
                counted = given == measure ? moments.amount : nil
                let hasSpread = given == measure && moments.amount > 0
                dispersion = hasSpread ? moments.amountSquares / moments.amount * moments.daysWithAmount.inflation : 0
                return
            }
        }
        return nil
    }
}

extension CohortTotals {
    /// The most foreground seconds on one day, over all of an app's releases. Undated payloads may all be of that day.
    fileprivate func busiestDay(of app: Release, source: Source) -> Double {
        var seconds: [Day?: Weight] = [:]
        for (key, cell) in cells where key.context.source == source && key.context.release.isOfSameApp(as: app) {
            seconds[key.day, default: .zero] += max(
                cell.use(of: .metric(.hangRate)).sum, cell.use(of: .exits(.crash)).sum)
        }
        let undated = seconds.removeValue(forKey: nil) ?? .zero
        return (seconds.values.max() ?? .zero).double + undated.double
    }
}
