import HangarAnalysis
import HangarModel
import HangarPipeline

/// Each figure by day and release.
package struct TrendRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters

    private let scope: Scope
    private let metrics: [Metric]
    private let extent: Extent

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        scope = Scope(filter: try given.filter())
        metrics = Metric.all(from: extent == .everything ? .full : .charted)
        self.extent = extent
    }

    static func groupings(of metrics: [Metric]) -> Groupings {
        var groupings = Groupings()
        groupings.metrics = [MetricQuery(.only(metrics), by: [.release, .day])]
        groupings.events = .counts
        groupings.eventGrouping = Grouping([.release, .day])
        return groupings
    }

    package func answer(from source: any ReportSource) throws -> TrendAnswer {
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { _ in Self.groupings(of: metrics) }
        // A release's share of use is of all releases, whichever were asked for.
        var everyRelease = scope.filter
        everyRelease[.release] = []
        var use = Groupings()
        use.metrics = [MetricQuery(.only([]), by: [.release, .day])]
        let fleet = everyRelease == scope.filter ? nil : try source.aggregate(everyRelease, groupBy: use).metrics[0]
        let series = ReleaseTrend.all(
            metrics: aggregate.metrics[0], fleet: fleet, events: aggregate.eventCounts, order: aggregate.fold.order)
        var answer = TrendAnswer(series: series, metrics: metrics, inputs: aggregate.inputs)
        if extent == .page {
            var unnarrowed = everyRelease
            unnarrowed[.kind] = []
            let status =
                unnarrowed == scope.filter
                ? try StatusRequest.status(
                    of: series, metrics: metrics, matching: unnarrowed, from: source, inputs: aggregate.inputs)
                : try StatusRequest(filter: unnarrowed, extent: .brief).answer(from: source)
            answer.findings = status.findings
        }
        return answer
    }
}

package struct TrendAnswer: Answer {
    /// By app and channel, and within those oldest first.
    package let series: [ReleaseTrend]
    /// The metrics that each day has figures for.
    package let metrics: [Metric]
    package var inputs: Inputs
    /// The status's findings, which a page marks on its charts.
    package var findings: [Finding] = []
}
