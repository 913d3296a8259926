/// A rate, taken as a count of independent events that each add `step` to it. Its variance is `value × step`.
///
/// Unlike a mean with a standard error, this still says something at zero, and is skewed where the evidence is thin.
struct Estimate: Sendable {
    let value: Double
    let step: Double

    var events: Double { value / step }
}

extension Pair<Estimate> {
    /// Clopper and Pearson's exact interval for two counts, with `tail` of the chance beyond each end. For large counts it
    /// is the usual interval on the ratio's logarithm. `widening` multiplies both variances.
    func ratio(tail: Double, widening: Double = 1) -> Ratio {
        let events: Pair<Double> = map { $0.events / widening }
        let scale: Double = candidate.step / base.step
        return Ratio(
            value: candidate.value / base.value,
            low: events.candidate > 0 ? scale * Quantile.odds(tail, events.candidate, events.base + 1) : 0,
            high: events.base > 0 ? scale / Quantile.odds(tail, events.base, events.candidate + 1) : .infinity)
    }
}
