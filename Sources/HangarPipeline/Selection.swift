import HangarModel

/// Applies a filter to reports, and counts what it leaves out.
struct Selection {
    private let filter: Filter
    private let admitsAll: Bool
    private var verdicts: [Context: Bool] = [:]
    private(set) var filtered: Int = 0
    /// How many of those were left out only for want of a date.
    private(set) var undated: Int = 0

    init(_ filter: Filter) {
        self.filter = filter
        admitsAll = filter == Filter()
    }

    mutating func apply(to report: Report) -> Report {
        guard !admitsAll else { return report }
        var kept: Report = report
        if let metrics = report.metrics, !admits(metrics.context, from: metrics.date, to: metrics.lastDate, kind: nil) {
            kept.metrics = nil
        }
        kept.events = report.events.filter { admits($0.context, from: $0.date, to: $0.lastDate, kind: $0.kind) }
        return kept
    }

    private mutating func admits(_ context: Context, from date: Timestamp?, to lastDate: Timestamp?, kind: Kind?)
        -> Bool
    {
        let verdict: Bool = verdicts[context] ?? filter.admits(context)
        verdicts[context] = verdict
        let fits: Bool = verdict && kind.map(filter.admits) ?? true
        if fits, filter.admits(date: date, lastDate: lastDate) { return true }
        filtered += 1
        if fits, date == nil { undated += 1 }
        return false
    }
}
