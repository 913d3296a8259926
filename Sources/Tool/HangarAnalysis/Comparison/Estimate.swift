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

    /// The same, widened by Student's t, for variances that are estimates themselves.
    func ratio(tail: Double, degreesOfFreedom: Double) -> Ratio {
        let widening = Quantile.student(tail, degreesOfFreedom: degreesOfFreedom) / Quantile.normal(tail)
        return ratio(tail: tail, widening: widening * widening)
    }
}

package enum Verdict: String, Sendable {
    case worse, better, same, inconclusive
}

/// Candidate over base, with its interval. Where the base is zero, `value` and `high` are infinite.
package struct Ratio: Equatable, Sendable {
    package let value: Double
    package let low: Double
    package let high: Double

    package func verdict(tolerance: Double) -> Verdict {
        if low > 1, value > 1 + tolerance { return .worse }
        if high < 1, value < 1 - tolerance { return .better }
        return low >= 1 - tolerance && high <= 1 + tolerance ? .same : .inconclusive
    }
}
