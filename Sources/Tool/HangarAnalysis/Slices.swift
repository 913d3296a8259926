import HangarModel

/// The value that a slice has of the dimension that it was cut by.
package enum SliceValue: Hashable, Sendable {
    case day(Day)
    case release(Release)
    case text(String)
    /// For the reports that lack the dimension.
    case unknown

    init(_ dimension: ReportDimension, of key: GroupKey) {
        if dimension == .release {
            self = .release(key.context.release)
        } else if dimension == .day {
            self = key.day.map(Self.day) ?? .unknown
        } else {
            self = dimension.value(key.context).map(Self.text) ?? .unknown
        }
    }

    /// Days and releases go oldest first, and other values largest first. What is folded or unknown comes last.
    static func precedes(
        _ left: (value: SliceValue, size: Int), _ right: (value: SliceValue, size: Int), order: ReleaseOrder
    ) -> Bool {
        switch (left.value, right.value) {
        case (.day(let one), .day(let other)): one < other
        case (.release(let one), .release(let other)): order.isOlder(one, than: other)
        case (.text(let one), .text(let other)):
            if (one == Grouping.otherValues) != (other == Grouping.otherValues) {
                other == Grouping.otherValues
            } else {
                (right.size, one) < (left.size, other)
            }
        default: right.value == .unknown && left.value != .unknown
        }
    }
}

/// The figures and causes of one app's reports that have one value of a dimension, over all its releases.
package struct ReportSlice: Sendable {
    package let value: SliceValue
    /// Its `release` is the app in its channel, with no version.
    package let figures: ReleaseSummary
    /// In the order of their kinds.
    package let groups: [GroupSummary]
}

extension Fold {
    /// Slices list every cause while they have this many between them at most, and otherwise the heaviest few of each kind.
    private static let mostSlicedCauses: Int = 2000
    private static let causesInCrowdedSlice: Int = 10

    /// The fold must tell events apart by the dimension, and `metrics` must be grouped by it.
    package func slices(by dimension: ReportDimension, metrics: [GroupKey: MetricSums], listsAllCauses: Bool)
        -> [ReportSlice]
    {
        struct Place: Hashable {
            let owner: Release
            let value: SliceValue
        }
        let rankings = sortedRankings.flatMap { $0.slices(by: dimension) }
        var summaries = rankings.concurrentMap {
            $0.ranking.summary(causeLimit: listsAllCauses ? .max : Self.causesInCrowdedSlice)
        }
        if !listsAllCauses, summaries.reduce(0, { $0 + $1.causeCount }) <= Self.mostSlicedCauses {
            summaries = rankings.map(\.ranking.summary)
        }

        let groups = Dictionary(grouping: zip(rankings, summaries)) { Place(owner: $1.group.owner, value: $0.value) }
        let sums = Dictionary(grouping: metrics) {
            Place(owner: $0.key.context.release.owner, value: SliceValue(dimension, of: $0.key))
        }
        let slices = Set(groups.keys).union(sums.keys).map { place in
            let own = groups[place]?.map(\.1) ?? []
            var events = EventCounts()
            for group in own { events.add(group.events, of: group.group.kind, from: group.group.source) }
            return ReportSlice(
                value: place.value,
                figures: ReleaseSummary(place.owner, groups: sums[place] ?? [], events: events.byKind),
                groups: own)
        }
        let order = order
        return slices.sorted { left, right in
            guard left.figures.release == right.figures.release else {
                return left.figures.release < right.figures.release
            }
            return SliceValue.precedes(
                (left.value, left.figures.reports), (right.value, right.figures.reports), order: order)
        }
    }
}
