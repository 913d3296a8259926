import HangarAnalysis
import HangarModel
import HangarStore

/// What one pass through the files adds up.
final class FilePass {
    var addsUp: Bool = true
    /// How many metric payloads and events have each value of the dimension that is sliced by.
    private(set) var valueCounts: [String: Int] = [:]

    private let filter: Filter
    private let groupings: Groupings
    private let events: EventCollector
    private var aggregators: [(aggregator: MetricAggregator, labelKeys: [String])]
    private let filterKeys: [String]
    private let withoutLabels: Filter
    private var verdicts: [Context: Bool] = [:]
    private var metricPayloads: Int = 0
    private var admittedMetrics: Int = 0
    private var filteredEvents: Int = 0
    private var undated: Int = 0

    init(_ filter: Filter, _ groupings: Groupings, table: SiteTable) {
        self.filter = filter
        withoutLabels = filter.withoutLabels
        self.groupings = groupings
        events = EventCollector(
            groupings, table: table,
            keepsStacks: groupings.events == .causesAndGraphs || groupings.events == .causesAndStacks)
        aggregators = groupings.metrics.map {
            (MetricAggregator($0), groupings.labelKeys(of: $0.grouping, filter: filter))
        }
        filterKeys = filter.attributes.compactMap(\.labelKey)
    }

    func add(_ report: Report, isBestCopy: (Event) -> Bool) throws {
        if let metrics = report.metrics { add(metrics) }
        for event in report.events {
            let fits = filter.admits(event.kind) && admits(event.context)
            guard fits, filter.admits(date: event.date, lastDate: event.lastDate) else {
                filteredEvents += 1
                if fits, event.date == nil { undated += 1 }
                if !filterKeys.isEmpty, withoutLabels.admits(event) { _ = isBestCopy(event) }
                continue
            }
            guard isBestCopy(event) else { continue }
            countValue(in: event.context)
            if addsUp { try events.add(event) }
        }
    }

    func finish(notes: Inputs, history: ReleaseHistory) throws -> Aggregate {
        try events.finish()
        events.fold.history = history
        var inputs = notes
        inputs.filtered = max(0, metricPayloads - admittedMetrics) + filteredEvents
        inputs.undated = undated
        return Aggregate(
            metrics: aggregators.map(\.aggregator.groups), fold: events.fold, eventCounts: events.counts,
            foldedValues: max(0, valueCounts.count - Grouping.valueLimit),
            precision: Precision(metricPayloads: metricPayloads), inputs: inputs)
    }

    private func add(_ metrics: Metrics) {
        metricPayloads += 1
        if metricPayloads == Precision.mostExactPayloads + 1 {
            for index in aggregators.indices { aggregators[index].aggregator.round() }
        }
        let fitting = metrics.parts(forLabels: filterKeys).count { admits($0.context) }
        guard filter.admits(date: metrics.date, lastDate: metrics.lastDate) else {
            if metrics.date == nil { undated += fitting }
            return
        }
        admittedMetrics += fitting
        if let capped = groupings.capped {
            let keys = filterKeys + [capped.labelKey].compactMap(\.self)
            for part in metrics.parts(forLabels: keys) where admits(part.context) { countValue(in: part.context) }
        }
        for index in aggregators.indices where addsUp {
            for part in metrics.parts(forLabels: aggregators[index].labelKeys) where admits(part.context) {
                aggregators[index].aggregator.add(part)
            }
        }
    }

    private func countValue(in context: Context) {
        if let value = groupings.capped?.value(context) { valueCounts[value, default: 0] += 1 }
    }

    /// Matching patterns is slow, and the values that they are matched against are few.
    private func admits(_ context: Context) -> Bool {
        guard !filter.patterns.isEmpty else { return true }
        let relevant = relevantValues.key(for: context, date: nil).context
        if let verdict = verdicts[relevant] { return verdict }
        if verdicts.count > 100_000 { verdicts = [:] }
        let verdict = filter.admits(relevant)
        verdicts[relevant] = verdict
        return verdict
    }

    private lazy var relevantValues = Grouping([.release] + filter.attributes)
}
