import Foundation
import HangarModel

/// What was looked at for one app, and so what could have been found.
package struct AppStatus: Sendable {
    package let rollout: Rollout
    /// The latest release against the one before. Nil where there is only one.
    package var comparison: Comparison?
    /// Whether there were enough days of metric payloads to look for incidents.
    package var hasLookedForIncidents: Bool = false

    package init(_ rollout: Rollout) { self.rollout = rollout }

    /// The smallest rise in the hang rate, and in the crash rate, that the comparison would show four times in five.
    package var detectable: [(measure: CohortTotals.Measure, ratio: Double)] {
        guard let comparison else { return [] }
        return [CohortTotals.Measure.metric(.hangRate), .exits(.crash)].compactMap { measure in
            let metric = comparison.metrics.first { $0.measure.kind == measure.kind }
            guard let ratio = metric?.ratio, metric?.isCompared == true, ratio.low > 0, ratio.high.isFinite else {
                return nil
            }
            // The interval is some three standard errors to each side, and four times in five takes 0.84 more.
            let error = log(ratio.high / ratio.low) / 6
            return (measure, exp(max(3 * error, log(1 + comparison.tolerance)) + 0.84 * error))
        }
    }

    /// What the release before the latest brought still counts, unless the latest has taken it back.
    package static func carriedOver(_ earlier: [Finding], past latest: [Finding]) -> [Finding] {
        earlier.filter { finding in
            finding.shape == .regression
                && !latest.contains { $0.shape == .improvement && $0.measure == finding.measure }
        }
    }
}
