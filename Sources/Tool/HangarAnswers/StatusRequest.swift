import HangarAnalysis
import HangarModel
import HangarPipeline

/// What changed, worst first.
package struct StatusRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters.filter { parameter in
        ![ReportDimension.release, .kind].contains { $0.name == parameter.name }
    }

    /// A folder of the system's reports can name hundreds of programs.
    private static let mostApps: Int = 24
    private static let daysOfSilence: Day = 14

    private let scope: Scope
    private let extent: Extent

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        self.init(filter: try given.filter(), extent: extent)
    }

    package init(filter: Filter, extent: Extent) {
        scope = Scope(filter: filter)
        self.extent = extent
    }

    package func answer(from source: any ReportSource) throws -> StatusAnswer {
        var scope = scope
        let metrics = extent == .page ? Metric.all(from: .charted) : [.hangRate]
        let aggregate = try scope.aggregate(from: source) { _ in TrendRequest.groupings(of: metrics) }
        let series = ReleaseTrend.all(
            metrics: aggregate.metrics[0], events: aggregate.eventCounts, order: aggregate.fold.order)
        var answer = try Self.status(
            of: series, metrics: metrics, matching: scope.filter, from: source, inputs: aggregate.inputs)
        answer.published = try source.publishedFigures().newest(matching: scope.filter)
        return answer
    }

    /// `series` are those of all releases that pass the filter, with figures for `metrics`.
    static func status(
        of series: [ReleaseTrend], metrics: [Metric], matching filter: Filter, from source: any ReportSource,
        inputs: Inputs
    ) throws -> StatusAnswer {
        let real = Dictionary(grouping: series.filter { !$0.release.isSimulated }, by: \.release.owner)
        let fleetApps = Set(real.keys.filter(\.isFleet).map(\.app))
        // Test builds are looked at where they are asked for, or are all that an app has.
        let owners = real.filter { $0.key.isFleet || !filter[.channel].isEmpty || !fleetApps.contains($0.key.app) }
        let rollouts = owners.map { Rollout($1, of: $0) }.sorted { ($1.reports, $0.owner) < ($0.reports, $1.owner) }

        var apps: [AppStatus] = []
        var findings: [Finding] = []
        let today = rollouts.filter { $0.reports >= 20 }.compactMap(\.lastDay).max()
        for rollout in rollouts.prefix(mostApps) {
            var survey = AppSurvey(rollout, reader: ComparisonReader(source: source, fleet: filter))
            survey.status.isSilent = rollout.lastDay.map { $0 < (today ?? $0) - daysOfSilence } ?? false
            findings += survey.status.isSilent ? [] : try survey.findings()
            apps.append(survey.status)
        }
        let marks = MarkReader(source, until: filter.until)
        marks.reuse(series, of: metrics, matching: filter)
        let standings = try marks.standings()
        let (kept, muted) = Finding.heeding(standings, in: findings)
        let ofMarks = apps.filter { !$0.isSilent }.flatMap { app in
            standings.compactMap { Finding($0, in: app.rollout) }
        }
        let awaited = standings.filter { standing in
            standing.state == .fixed && apps.contains { $0.rollout.owner == standing.cause?.group.owner }
        }
        return StatusAnswer(
            findings: Finding.ranked(kept + ofMarks), mutedFindings: muted, awaitedFixes: awaited, apps: apps,
            appsLeftOut: rollouts.count - apps.count,
            asOf: filter.until.map { ($0 - 1).day } ?? today ?? rollouts.compactMap(\.lastDay).max(), inputs: inputs)
    }
}

package struct StatusAnswer: Answer {
    /// Worst first.
    package let findings: [Finding]
    /// How many more there are, which ignored causes explain.
    package let mutedFindings: Int
    /// The fixes that are not confirmed yet.
    package let awaitedFixes: [Standing]
    /// The largest first.
    package let apps: [AppStatus]
    package let appsLeftOut: Int
    package let asOf: Day?
    package var inputs: Inputs
    package var published: [PublishedFigures] = []

    package var gate: GateOutcome { findings.contains { $0.shape == .regression && $0.isInLatest } ? .failed : .passed }
}
