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
        var answer = try Self.status(of: series, matching: scope.filter, from: source, inputs: aggregate.inputs)
        answer.published = try source.publishedFigures().newest(matching: scope.filter)
        return answer
    }

    /// `series` are those of all releases that pass the filter.
    static func status(
        of series: [ReleaseTrend], matching filter: Filter, from source: any ReportSource, inputs: Inputs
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
        let standings = try MarkReader(source, until: filter.until).standings()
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

/// Asks a source all that the status of one app needs. What is costly is asked only once something has been found.
private struct AppSurvey {
    var status: AppStatus
    private let reader: ComparisonReader

    private var rollout: Rollout { status.rollout }

    init(_ rollout: Rollout, reader: ComparisonReader) {
        status = AppStatus(rollout)
        self.reader = reader
    }

    mutating func findings() throws -> [Finding] {
        Finding.joining(releases: try releaseFindings(), incidents: try incidents())
    }

    private mutating func releaseFindings() throws -> [Finding] {
        guard let newestStep = rollout.newestStep else { return [] }
        var (comparison, newest) = try judge(newestStep, looksForNewCauses: true)
        status.comparison = comparison
        for index in newest.indices { newest[index].isInLatest = true }

        let carried = try rollout.earlierSteps.flatMap { step -> [Finding] in
            guard try !plainFigures(of: step).arePlainlyAlike else { return [] }
            let regressions = try judge(step, looksForNewCauses: false).1.filter { $0.shape == .regression }
            guard !regressions.isEmpty else { return [] }
            let direct = comparison.gap == nil ? try compare(Pair(step.base, newestStep.candidate)).comparison : nil
            return regressions.compactMap { status.carrying($0, by: direct, past: newest) }
        }
        return newest + carried
    }

    private func plainFigures(of releases: Pair<Release>) throws -> Pair<ReleaseSummary> {
        var groupings = Groupings()
        groupings.metrics = [MetricQuery(.only(CohortTotals.Measure.metrics), by: [.release])]
        let sums = try reader.source.aggregate(reader.fleet.keepingOnly(releases.both), groupBy: groupings).metrics[0]
        return releases.map { release in
            ReleaseSummary(release, groups: Array(sums.filter { $0.key.context.release == release }))
        }
    }

    private func compare(_ releases: Pair<Release>) throws -> (comparison: Comparison, fold: Fold) {
        var groupings = ComparisonReader.groupings(extent: .brief)
        groupings.metrics[0] = MetricQuery(.counts, by: [.release])
        let fold = ComparisonReader.fold(
            of: try reader.source.aggregate(reader.fleet.keepingOnly(releases.both), groupBy: groupings))
        let comparison = try Comparison(
            releases.map { [$0] }, named: releases.map(\.name), fold: fold, tolerance: Comparison.usualTolerance,
            installs: reader.installDays, fleet: reader.useOfAllReleases)
        return (comparison, fold)
    }

    private func judge(_ releases: Pair<Release>, looksForNewCauses: Bool) throws -> (Comparison, [Finding]) {
        let (comparison, fold) = try compare(releases)
        let judge = ReleaseJudge(comparison, fold: fold, rollout: rollout)
        let isWorthAsking = looksForNewCauses || comparison.verdict == .worse
        let earlier = try reader.lastSightings(of: isWorthAsking ? judge.novelCauses : [], before: comparison)
        return (comparison, judge.findings(lastSeenIn: earlier))
    }

    private mutating func incidents() throws -> [Finding] {
        guard let days = rollout.daysInView else { return [] }
        var inView = reader.fleet
        inView.since = max(inView.since ?? .min, days.lowerBound * Timestamp.secondsInDay)
        inView.until = min(inView.until ?? .max, (days.upperBound + 1) * Timestamp.secondsInDay)

        var groupings = Groupings()
        groupings.metrics = [MetricQuery(.cohort, by: CohortTotals.dimensions)]
        let cells = try rollout.batchesInView.flatMap { releases in
            let cohorts = CohortTotals(
                try reader.source.aggregate(inView.keepingOnly(releases), groupBy: groupings).metrics[0])
            return FleetDays.cells(of: cohorts.cells, measures: IncidentSearch.measures)
        }
        let fleet = FleetDays(cells, measures: IncidentSearch.measures)
        status.hasLookedForIncidents = IncidentSearch.canLook(at: fleet)
        var incidents = IncidentSearch.all(in: fleet)
        let bursts = Burst.suspected(in: rollout).filter { burst in
            !incidents.contains { $0.measure.kind == burst.kind && ($0.isOngoing || $0.days.overlaps(burst.days)) }
        }

        let kinds = Set(incidents.compactMap(\.measure.kind) + bursts.map(\.kind))
        guard !kinds.isEmpty else { return incidents.map { Finding($0, in: rollout, fold: nil) } }
        groupings = Groupings()
        groupings.events = .causes
        groupings.eventGrouping = Grouping(CohortTotals.dimensions)
        inView[.kind] = kinds.map(\.rawValue).sorted()
        let fold = try reader.source.aggregate(inView.keepingOnly(rollout.series.map(\.release)), groupBy: groupings)
            .fold
        incidents += bursts.compactMap { $0.incident(in: fold, rollout: rollout) }
        return incidents.map { Finding($0, in: rollout, fold: fold) }
    }
}
