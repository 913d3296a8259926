import HangarAnalysis
import HangarModel
import HangarPipeline

/// Each figure by day and release.
package struct TrendRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters

    private let scope: Scope
    private let metrics: [Metric]

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        scope = Scope(filter: try given.filter())
        metrics = Metric.all(from: extent == .everything ? .full : .charted)
    }

    package func answer(from source: any ReportSource) throws -> TrendAnswer {
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { _ in
            var groupings = Groupings()
            groupings.metrics = [MetricQuery(.only(metrics), by: [.release, .day])]
            groupings.events = .counts
            groupings.eventGrouping = Grouping([.release, .day])
            return groupings
        }
        // A release's share of use is of all releases, whichever were asked for.
        var everyRelease = scope.filter
        everyRelease[.release] = []
        var use = Groupings()
        use.metrics = [MetricQuery(.only([]), by: [.release, .day])]
        let fleet = everyRelease == scope.filter ? nil : try source.aggregate(everyRelease, groupBy: use).metrics[0]
        let series = ReleaseTrend.all(
            metrics: aggregate.metrics[0], fleet: fleet, events: aggregate.eventCounts, order: aggregate.fold.order)
        return TrendAnswer(series: series, metrics: metrics, inputs: aggregate.inputs)
    }
}

package struct TrendAnswer: Answer {
    /// By app and channel, and within those oldest first.
    package let series: [ReleaseTrend]
    /// The metrics that each day has figures for.
    package let metrics: [Metric]
    package var inputs: Inputs
}
