import HangarModel

/// Days on which releases that were already out sent far more crashes or kills than their own earlier days explain.
/// Diagnostics come a day before the metrics, so this is how an incident is seen on the day itself.
package struct Burst: Sendable {
    private static let daysLookedAt: Day = 7
    private static let daysBefore: Day = 14
    private static let leastDaysBefore: Int = 3
    private static let leastReports: Int = 10
    /// It must be shown to be this many times what is expected, since that day's use is not known.
    private static let margin: Double = 2.5

    package let kind: Kind
    package let days: ClosedRange<Day>
    package let releases: [Release]
    /// The most reports a day that the days before explain.
    private let expected: Estimate

    /// Those that the counts suggest. `incident` then looks at who sent the reports.
    package static func suspected(in rollout: Rollout) -> [Burst] {
        guard let lastDay = rollout.lastDay else { return [] }
        return Kind.countedExits.compactMap { kind in
            (lastDay - daysLookedAt + 1...lastDay).lazy.compactMap { Burst(of: kind, from: $0, in: rollout) }.first
        }
    }

    private init?(of kind: Kind, from first: Day, in rollout: Rollout) {
        let old = rollout.series.filter { rollout.firstDay(of: $0.release).map { $0 <= first - 2 } ?? false }
        func figures(on day: Day, of series: [ReleaseTrend]) -> [ReleaseSummary] {
            series.compactMap { trend in trend.days.first { $0.day == day }?.figures }
        }
        func reports(_ figures: [ReleaseSummary]) -> Double {
            Double(figures.reduce(0) { $0 + $1.events[kind, default: 0] })
        }
        func hours(_ figures: [ReleaseSummary]) -> Double { figures.reduce(0) { $0 + ($1.foregroundHours ?? 0) } }
        // A team may have only just begun to send its diagnostics, so the exits that the metrics counted count too.
        func exits(_ figures: [ReleaseSummary]) -> Double {
            max(
                reports(figures),
                figures.reduce(0) { $0 + ($1.rate(of: .exits(kind)) ?? 0) * ($1.foregroundHours ?? 0) })
        }
        let onFirstDay = reports(figures(on: first, of: old))
        guard onFirstDay >= Double(Self.leastReports) else { return nil }
        let earlierDays = first - Self.daysBefore..<first
        let before = earlierDays.map { figures(on: $0, of: rollout.series) }.filter { !$0.isEmpty }
        guard before.count >= Self.leastDaysBefore else { return nil }

        // A release that always crashed this often, and has more users now, is no incident.
        let mostHours = before.map(hours).max() ?? 0
        let ownRates = old.filter { reports(figures(on: first, of: [$0])) * 10 >= onFirstDay }.map { trend in
            let own = trend.days.filter { earlierDays.contains($0.day) }.map(\.figures)
            return hours(own) > 0 ? exits(own) / hours(own) : 0
        }
        let reportsBefore = before.reduce(0) { $0 + exits($1) }
        let growth = mostHours > 0 ? max(1, hours(figures(on: first, of: rollout.series)) / mostHours) : 1
        let expected = max(reportsBefore / Double(before.count), (ownRates.max() ?? 0) * mostHours) * growth
        let isHigh: (Day) -> Bool = { reports(figures(on: $0, of: old)) > max(Self.margin * expected, onFirstDay / 5) }
        guard isHigh(first) else { return nil }

        self.kind = kind
        self.expected = Estimate(
            value: expected, step: expected > 0 ? expected / max(1, reportsBefore) : 1 / Double(before.count))
        days = first...((first...first + Self.daysLookedAt).prefix(while: isHigh).last ?? first)
        releases = old.filter { reports(figures(on: first, of: [$0])) > 0 }.map(\.release)
    }

    /// Nil where the reports are from too few installs. The fold must have the burst's days.
    package func incident(in fold: Fold, rollout: Rollout) -> Incident? {
        let groups = fold.groups(of: kind, in: rollout.owner)
        let reaches = groups.map { group in
            fold.reach(in: group) { releases.contains($0.context.release) && $0.day.map(days.contains) == true }
        }
        guard let reach = reaches.max(by: { $0.counted < $1.counted }) else { return nil }
        let ratio = Pair(expected, reach.estimate(over: Double(days.count))).ratio(tail: 1e-4)
        guard ratio.low > Self.margin else { return nil }
        return Incident(
            measure: .exits(kind), basis: .burstOfReports, days: days,
            isOngoing: days.upperBound >= (rollout.lastDay ?? 0) - 1,
            rates: Pair(expected.value, reach.counted / Double(days.count)), ratio: ratio, releases: releases)
    }
}
