/// Why a comparison that found nothing worse still cannot vouch for the candidate.
package enum Gap: Sendable {
    /// The figure has no interval, for this reason.
    case notCompared(MetricComparison)
    /// Its few payloads look far worse, and are too few to settle it.
    case suspect(MetricComparison)
    /// This share of the candidate's use is on devices or systems that the base lacks.
    case mostlyUnmatched(share: Double)
    /// On those, the figure is far above the base's. That may be the release's doing, or the system's.
    case worseWhereUnmatched(MetricComparison, rates: Pair<Double>)

    /// Slow models differ from fast ones by two or three times. A figure past that needs another explanation.
    static let farWorse: Double = 3
    private static let mostUnmatched: Double = 0.75

    /// Nil where the comparison was made, however wide its intervals. The hang rate is first among `metrics`, and must be
    /// compared if either release has it. A Mac app has none, and then any other figure will do.
    init?(in metrics: [MetricComparison]) {
        let hasHangRate = metrics[0].unadjusted != Pair(nil, nil)
        let lead = hasHangRate ? metrics[0] : metrics.first(where: \.isCompared) ?? metrics[0]
        if !lead.isCompared {
            self = .notCompared(lead)
        } else if lead.doubt == .tooFewPayloads, lead.ratio?.value ?? 0 > Self.farWorse {
            self = .suspect(lead)
        } else if let metric = metrics.first(where: { $0.unmatchedRates != nil }), let rates = metric.unmatchedRates {
            self = .worseWhereUnmatched(metric, rates: rates)
        } else if let share = lead.leftOut.candidate, share > Self.mostUnmatched {
            self = .mostlyUnmatched(share: share)
        } else {
            return nil
        }
    }
}
