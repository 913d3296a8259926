/// A rate, taken as a count of independent events that each add `step` to it. Its variance is `value × step`.
///
/// Unlike a mean with a standard error, this still says something at zero, and is skewed where the evidence is thin.
struct Estimate: Sendable {
    let value: Double
    let step: Double

    var events: Double { value / step }

    /// The same number of events, each adding `factor` times as much.
    func scaled(by factor: Double) -> Estimate { Estimate(value: value * factor, step: step * factor) }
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

    /// The same, widened by Student's t, for variances that are estimates themselves. With `growth`, it is the interval
    /// that so many times the data would give.
    func ratio(tail: Double, degreesOfFreedom: Double, growth: Double = 1) -> Ratio {
        let widening = Quantile.student(tail, degreesOfFreedom: degreesOfFreedom * growth) / Quantile.normal(tail)
        return ratio(tail: tail, widening: widening * widening / growth)
    }
}
