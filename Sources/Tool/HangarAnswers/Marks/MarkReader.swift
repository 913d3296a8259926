import HangarAnalysis
import HangarModel
import HangarPipeline

/// Judges the marks. They go by all the reports up to a date, so that a cause has one state under every other filter.
final class MarkReader {
    /// Those that each release's days have figures for.
    private static let metrics: [Metric] = [.hangRate]

    let source: any ReportSource
    private var filter = Filter()
    private var knownSeries: [ReleaseTrend]?
    private var knownFleet: FleetHistory?

    init(_ source: any ReportSource, until: Timestamp?) {
        self.source = source
        filter.until = until
    }

    /// Spares `fleet` a pass over the reports, if the caller's series are the very ones that it would fetch.
    func reuse(_ series: [ReleaseTrend], of metrics: [Metric], matching filter: Filter) {
        if metrics == Self.metrics, filter == self.filter { knownSeries = series }
    }

    /// It costs about as much as a report, and so is fetched only when needed.
    func fleet() throws -> FleetHistory {
        if let knownFleet { return knownFleet }
        let series = try knownSeries ?? fetchSeries()
        var groupings = Groupings()
        groupings.metrics = FleetHistory.breakdowns.map { MetricQuery(.only([]), by: [.release, $0.dimension]) }
        groupings.events = .causes
        groupings.eventGrouping = Grouping(CohortTotals.dimensions)
        let causes = try source.aggregate(filter, groupBy: groupings)
        let fleet = FleetHistory(fold: causes.fold, series: series, byBreakdown: causes.metrics)
        knownFleet = fleet
        return fleet
    }

    private func fetchSeries() throws -> [ReleaseTrend] {
        let counts = try source.aggregate(filter, groupBy: TrendRequest.groupings(of: Self.metrics))
        return ReleaseTrend.all(metrics: counts.metrics[0], events: counts.eventCounts, order: counts.fold.order)
    }

    /// The newest mark first. The causes that the source gives from then on have their states.
    @discardableResult
    func standings() throws -> [Standing] {
        let marks = source.annotations.marks
        guard !marks.isEmpty else { return [] }
        let fleet = try fleet()
        let current = fleet.fold.table.current(marks).sorted { ($0.value.time, $0.key) > ($1.value.time, $1.key) }
        let standings = current.map { fleet.standing(of: $1, id: $0) }
        fleet.fold.table.blames.states = Dictionary(uniqueKeysWithValues: standings.map { ($0.id, $0.state) })
        return standings
    }
}
