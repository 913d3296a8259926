import Foundation
import HangarModel

/// What was looked at for one app, and so what could have been found.
package struct AppStatus: Sendable {
    package let rollout: Rollout
    /// The latest release against the one before. Nil where there is only one.
    package var comparison: Comparison?
    /// Whether there were enough days of metric payloads to look for incidents.
    package var hasLookedForIncidents: Bool = false
    /// Whether it has sent nothing for weeks, while other apps have. It is then not judged.
    package var isSilent: Bool = false

    package init(_ rollout: Rollout) { self.rollout = rollout }

    /// The smallest rise in the hang rate, and in the crash rate, that the comparison would show four times in five.
    package var detectable: [(measure: CohortTotals.Measure, ratio: Double)] {
        guard let comparison else { return [] }
        return CohortTotals.Measure.headlines.compactMap { measure in
            let metric = comparison.metrics.first { $0.measure.kind == measure.kind }
            guard let ratio = metric?.ratio, metric?.isCompared == true, ratio.low > 0, ratio.high.isFinite else {
                return nil
            }
            // The interval is some three standard errors to each side, and four times in five takes 0.84 more.
            let error = log(ratio.high / ratio.low) / 6
            return (measure, exp(max(3 * error, log(1 + comparison.tolerance)) + 0.84 * error))
        }
    }

    /// An earlier release's regression, if it still counts. `direct` holds the latest release against that one's base, and
    /// `newest` are the findings about the latest.
    package func carrying(_ earlier: Finding, by direct: Comparison?, past newest: [Finding]) -> Finding? {
        guard let release = earlier.releases?.candidate else { return nil }
        var finding = earlier
        let now = direct?.metrics.filter { $0.measure == earlier.measure || $0.measure.isLike(earlier.measure) } ?? []
        if let worse = now.first(where: { $0.verdict == .worse }), let latest = rollout.latest, let ratio = worse.ratio
        {
            finding.remainder = Finding.Remainder(release: latest, ratio: ratio)
            finding.useShare = rollout.useShare(from: release)
            finding.isInLatest = rollout.isDeliveredByLatest(release)
            return finding
        }
        // A release with too little to go by leaves the one before it as the latest that can be judged.
        finding.isInLatest = comparison?.gap != nil
        let isTakenBack = newest.contains { $0.shape == .improvement && $0.measure == earlier.measure }
        return !isTakenBack && (finding.isInLatest || release == rollout.newestStep?.base) ? finding : nil
    }
}

extension CohortTotals.Measure {
    /// A finding calls the only reason for crashes the crash rate.
    fileprivate func isLike(_ other: Self?) -> Bool { other == .exits(.crash) && kind == .crash }
}
