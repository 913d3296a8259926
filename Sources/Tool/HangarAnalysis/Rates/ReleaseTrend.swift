import HangarModel

/// One release's figures on each day on which it sent anything.
package struct ReleaseTrend: Sendable {
    package struct Point: Sendable {
        package let day: Day
        package let figures: ReleaseSummary
        /// Its part of the day's use of the app in its channel: of the foreground time or, where no payload gives that, of
        /// the payloads. Nil on a day with no metric payload from any release.
        package let useShare: Double?
    }

    package let release: Release
    /// Oldest first.
    package let days: [Point]
    /// Its metric payloads and events that have no date, and so are on no day.
    package let undated: Int

    /// Oldest release first. The dictionaries must be grouped by release and day.
    /// `fleet` has the use of all releases, where `metrics` is of only some.
    package static func all(
        metrics: [GroupKey: MetricSums], fleet: [GroupKey: MetricSums]? = nil, events: [GroupKey: [Kind: Int]],
        order: ReleaseOrder
    ) -> [ReleaseTrend] {
        struct Place: Hashable {
            let release: Release
            let day: Day?
        }
        let sums = Dictionary(grouping: metrics.withoutSpareSessions) {
            Place(release: $0.key.context.release, day: $0.key.day)
        }
        var counts: [Place: EventCounts] = [:]
        for (key, kinds) in events {
            let place = Place(release: key.context.release, day: key.day)
            for (kind, count) in kinds {
                counts[place, default: EventCounts()].add(count, of: kind, from: key.context.source)
            }
        }
        // A fixed order, since the sum of each day's hours must not depend on it.
        let all = Dictionary(grouping: Set(sums.keys).union(counts.keys), by: \.release)
        let places = all.sorted { $0.key < $1.key }.flatMap { $0.value.sorted { $0.day ?? .min < $1.day ?? .min } }
        let figures = places.concurrentMap {
            ReleaseSummary($0.release, groups: sums[$0] ?? [], events: counts[$0]?.byKind ?? [:])
        }

        var use: [Place: (hours: Double, payloads: Int)] = [:]
        let everyDay = fleet.map { fleet in
            Self.all(metrics: fleet, events: [:], order: order).flatMap { trend in
                trend.days.map { (Place(release: trend.release, day: $0.day), $0.figures) }
            }
        }
        for (place, own) in everyDay ?? Array(zip(places, figures)) {
            let whole = Place(release: place.release.owner, day: place.day)
            use[whole, default: (0, 0)].hours += own.foregroundHours ?? 0
            use[whole, default: (0, 0)].payloads += own.payloads
        }
        func share(of own: ReleaseSummary, on day: Day) -> Double? {
            guard let whole = use[Place(release: own.release.owner, day: day)], whole.payloads > 0 else { return nil }
            return whole.hours > 0
                ? (own.foregroundHours ?? 0) / whole.hours : Double(own.payloads) / Double(whole.payloads)
        }

        let byRelease = Dictionary(grouping: zip(places, figures), by: \.0.release)
        return order.sorted(byRelease.keys).map { release in
            let own = byRelease[release] ?? []
            let days = own.compactMap { place, figures in
                place.day.map { Point(day: $0, figures: figures, useShare: share(of: figures, on: $0)) }
            }
            let undated = own.first { place, _ in place.day == nil }.map { _, figures in figures.reports }
            return ReleaseTrend(release: release, days: days, undated: undated ?? 0)
        }
    }
}
