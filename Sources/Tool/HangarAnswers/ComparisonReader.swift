import HangarAnalysis
import HangarModel
import HangarPipeline

/// Fetches what a comparison of two releases rests on. `compare` and `status` share it, and so give the same figures.
struct ComparisonReader {
    let source: any ReportSource
    /// The request's filter, without any release.
    let fleet: Filter

    static func groupings(extent: Extent) -> Groupings {
        var groupings = Groupings()
        groupings.metrics = [MetricQuery(.report, by: [.release]), MetricQuery(.cohort, by: CohortTotals.dimensions)]
        groupings.events = extent == .page ? .causesAndGraphs : .causes
        groupings.eventGrouping = Grouping(CohortTotals.dimensions)
        groupings.joinsChannels = true
        return groupings
    }

    /// The aggregate must have been made with `groupings`.
    static func fold(of aggregate: Aggregate) -> Fold {
        aggregate.fold.metrics = aggregate.metrics[0].filter { !$0.key.spansVersions }
        aggregate.fold.cohorts = CohortTotals(aggregate.metrics[1])
        return aggregate.fold
    }

    func installDays(of releases: [Release], in lots: InstallLots) throws -> [InstallDay] {
        try source.installDays(matching: fleet.keepingOnly(releases), in: lots)
    }

    func useOfAllReleases() throws -> CohortTotals {
        var groupings = Groupings()
        groupings.metrics = [MetricQuery(.cohort, by: [.release, .day])]
        return CohortTotals(try source.aggregate(fleet, groupBy: groupings).metrics[0])
    }

    /// For each of these causes that an earlier release had, the newest such release. No filter applies, since a cause that
    /// was seen on other days or devices is not new.
    func lastSightings(of causes: [Cause], before comparison: Comparison) throws -> [CauseKey: Release] {
        guard !causes.isEmpty else { return [:] }
        let release = comparison.candidate.releases[0]
        let older = ReleaseOrder(try source.history()).oldestFirst.prefix { $0 != release }
        let known = fleet.patterns.isEmpty && !fleet.hasDates ? comparison.base.releases : []
        let earlier = older.filter {
            $0.app == release.app && $0.isSimulated == release.isSimulated && !known.contains($0)
        }
        guard !earlier.isEmpty else { return [:] }
        var groupings = Groupings()
        groupings.events = .causes
        groupings.joinsChannels = true
        let filter = Filter([.kind: Set(causes.map(\.group.kind.rawValue)).sorted()]).keepingOnly(earlier)
        return try source.aggregate(filter, groupBy: groupings).fold.lastSightings(of: causes, before: release)
    }
}
