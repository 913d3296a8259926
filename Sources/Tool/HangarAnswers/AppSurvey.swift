import HangarAnalysis
import HangarModel
import HangarPipeline

/// Asks a source all that the status of one app needs. What is costly is asked only once something has been found.
struct AppSurvey {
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
            let regressions = try judge(step, looksForNewCauses: false).findings.filter { $0.shape == .regression }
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

    private func judge(_ releases: Pair<Release>, looksForNewCauses: Bool) throws -> (
        comparison: Comparison, findings: [Finding]
    ) {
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
