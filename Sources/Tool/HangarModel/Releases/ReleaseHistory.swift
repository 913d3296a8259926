/// Every release that has a report, with the date of its earliest one.
///
/// It is gathered before any filter is applied, so that a filter cannot change which release is the newer.
package struct ReleaseHistory: Equatable, Sendable {
    /// How many of a release's earliest reports decide when it was first seen. Under half of them may have wrong clocks.
    package static let earliestKept: Int = 9
    /// A report that is dated more days than this before the median of the earliest is taken to have a wrong clock.
    private static let mostDaysEarly: Int64 = 30

    /// The dates of each release's earliest reports, in order.
    private var earliest: [Release: [Timestamp]] = [:]

    package init() {}

    /// The date of each release's earliest report whose clock seems right, or `.max` where no report has a date.
    var firstSeen: [Release: Timestamp] {
        earliest.mapValues { dates in
            guard !dates.isEmpty else { return Timestamp.max }
            let medianDay = dates[(dates.count - 1) / 2] / Timestamp.secondsInDay
            return dates.first { $0 / Timestamp.secondsInDay >= medianDay - Self.mostDaysEarly } ?? .max
        }
    }

    package mutating func note(_ release: Release, at date: Timestamp?, times: Int = 1) {
        let known = earliest[release] ?? []
        guard known.count < Self.earliestKept || date ?? .max < known[known.count - 1] else { return }
        let added = date.map { Array(repeating: $0, count: min(times, Self.earliestKept)) } ?? []
        earliest[release] = Array((known + added).sorted().prefix(Self.earliestKept))
    }

    package mutating func note(_ report: Report) {
        if let metrics = report.metrics { note(metrics.context.release, at: metrics.date) }
        for event in report.events { note(event.context.release, at: event.date) }
    }

    /// The release that `latest` or `previous` stands for in each app. Those are the fleet's, unless the filter asks
    /// for another channel, and they are as of the filter's end.
    package func releases(called alias: ReleaseAlias, within filter: Filter) -> [Release] {
        let channels = filter[.channel].isEmpty ? [Channel.appStore.rawValue] : filter[.channel]
        let scope = Filter([.app: filter[.app], .channel: channels])
        let firstSeen = firstSeen
        let candidates = ReleaseOrder(self).oldestFirst.filter { release in
            let date = firstSeen[release] ?? .max
            let isOut = date == .max || date < filter.until ?? .max
            let isNamed = release.version != nil || release.build != nil
            return isOut && isNamed && !release.isSimulated && scope.admits(release)
        }
        let newer = alias == .latest ? 0 : 1
        return Dictionary(grouping: candidates, by: \.owner).values.compactMap { $0.dropLast(newer).last }.sorted()
    }
}

/// A name for a release that goes by its place in the order.
package enum ReleaseAlias: String, Sendable {
    case latest, previous

    /// Reads `latest` or `previous`, in any letter case.
    package init?(named name: String) {
        self.init(rawValue: name.lowercased())
    }
}
