/// The sums that a comparison needs, for each context and day. They come out the same in any order of payloads.
package struct CohortTotals: Equatable, Sendable {
    /// A comparison holds like devices against each other, and allows for those that report on many days.
    package static let dimensions: [ReportDimension] = [.release, .day, .device, .os]

    package private(set) var cells: [GroupKey: Cell] = [:]

    package init() {}

    /// From groups that have the series of `SeriesChoice.cohort`.
    package init(_ groups: [GroupKey: MetricSums]) {
        cells.reserveCapacity(groups.count)
        for (key, sums) in groups {
            let payloads = Int(clamping: sums.own[.payloads]?.count ?? 0)
            guard payloads > 0 else { continue }
            let place = GroupKey(context: key.context, day: key.day)
            if key.spansVersions {
                cells[place, default: Cell()].payloadsSpanningVersions = payloads
            } else {
                cells[place, default: Cell()].take(sums.own, payloads: payloads)
            }
        }
    }
}
