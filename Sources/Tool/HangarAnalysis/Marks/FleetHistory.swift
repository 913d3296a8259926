import HangarModel

/// Every release's use and causes, which is what marks are judged by.
package struct FleetHistory {
    /// A way to tell devices apart.
    package struct Breakdown: Sendable {
        package let dimension: ReportDimension
        let name: @Sendable (Context) -> String
    }

    package static let breakdowns: [Breakdown] = [
        Breakdown(dimension: .device) { $0.device ?? "" }, Breakdown(dimension: .os) { String($0.os?.major ?? 0) },
    ]

    package let fold: Fold
    let order: ReleaseOrder
    let rollouts: [Release: Rollout]
    /// Foreground hours, for each breakdown's dimension.
    private let use: [ReportDimension: [(context: Context, hours: Double)]]

    /// The fold is grouped as a comparison's is. `byBreakdown` has sums by release and by each breakdown's dimension.
    package init(fold: Fold, series: [ReleaseTrend], byBreakdown: [[GroupKey: MetricSums]]) {
        self.fold = fold
        order = fold.order
        rollouts = Dictionary(
            uniqueKeysWithValues: Dictionary(grouping: series, by: \.release.owner).map { ($0, Rollout($1, of: $0)) })
        // Sorted, so that sums of the hours do not depend on a dictionary's order.
        let rows = byBreakdown.map { groups in
            groups.withoutSpareSessions.map {
                ($0.key.context, ReleaseSummary($0.key.context.release, groups: [$0]).foregroundHours ?? 0)
            }
            .sorted { $0.1 < $1.1 }
        }
        use = Dictionary(uniqueKeysWithValues: zip(Self.breakdowns.map(\.dimension), rows))
    }

    /// A cause in each kind of event, the commonest first. Test builds count only where the fleet lacks it.
    package func histories(ofCause id: String) -> [CauseHistory] {
        let real = fold.details(idPrefix: id).filter { !$0.cause.group.isSimulated }
        let inFleet = real.filter(\.cause.group.owner.isFleet)
        let ranked = (inFleet.isEmpty ? real : inFleet).sorted { $0.cause.countedEvents > $1.cause.countedEvents }
        return ranked.compactMap { CauseHistory($0, in: self) }
    }

    package func history(of detail: CauseDetail) -> CauseHistory? {
        fold.details(idPrefix: detail.cause.id).first { $0.cause.group == detail.cause.group }.flatMap {
            CauseHistory($0, in: self)
        }
    }

    func hours(of release: Release) -> Double {
        use[.device, default: []].reduce(0) { $0 + ($1.context.release == release ? $1.hours : 0) }
    }

    func useShares(of releases: [Release], by breakdown: Breakdown) -> [String: Double] {
        let rows = use[breakdown.dimension, default: []].filter {
            $0.hours > 0 && releases.contains($0.context.release)
        }
        let total = rows.reduce(0) { $0 + $1.hours }
        return Dictionary(rows.map { (breakdown.name($0.context), $0.hours / total) }, uniquingKeysWith: +)
    }
}

extension Cause {
    fileprivate var countedEvents: Int { group.isCounted ? events : 0 }
}
