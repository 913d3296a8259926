/// One figure on the two sides of a comparison, judged by how much it varies from run to run.
package struct RunChange: Sendable {
    /// What can be said of a figure before any run is seen.
    struct Scale {
        /// Its smallest step, such as one sample or one hang.
        let quantum: Double
        /// The least difference that counts where the noise is unknown.
        let gross: Double
    }

    /// Runs of one build seldom differ by this much, even on a busy machine.
    package static let grossFactor: Double = 2

    package let means: Pair<Double>
    /// Nil where no side has two runs with it, or both sides are zero.
    package let interval: Ratio?
    package let verdict: Verdict

    package var difference: Double { means.candidate - means.base }

    /// `tail` is the chance of calling it worse by mistake.
    init(_ values: Pair<[Double]>, scale: Scale, tail: Double, tolerance: Double) {
        let means: Pair<Double> = values.map { $0.reduce(0, +) / Double($0.count) }
        self.means = means
        interval = Self.interval(of: values, means: means, quantum: scale.quantum, tail: tail)
        let isFarAbove: ([Double], [Double]) -> Bool = { high, low in
            let (least, most) = (high.min() ?? 0, low.max() ?? 0)
            return least >= most * max(Self.grossFactor, 1 + tolerance) && least - most >= scale.gross
        }
        if isFarAbove(values.candidate, values.base) {
            verdict = .worse
        } else if isFarAbove(values.base, values.candidate) {
            verdict = .better
        } else {
            verdict = means == Pair(0, 0) ? .same : interval?.verdict(tolerance: tolerance) ?? .inconclusive
        }
    }

    /// The variance is taken to grow with the mean, by a factor that both sides share. That also serves where one is zero.
    private static func interval(of values: Pair<[Double]>, means: Pair<Double>, quantum: Double, tail: Double)
        -> Ratio?
    {
        var (spread, freedom): (Double, Double) = (0, 0)
        for (side, mean) in zip(values.both, means.both) where mean > 0 {
            spread += side.reduce(0) { $0 + ($1 - mean) * ($1 - mean) } / mean
            freedom += Double(side.count - 1)
        }
        guard freedom > 0 else { return nil }
        // Runs that happen to agree still differ by about one step.
        let least: Double = quantum * min(1, quantum / max(means.base, means.candidate))
        let dispersion: Double = max(spread / freedom, least)
        return means.map(with: values) { Estimate(value: $0, step: dispersion / Double($1.count)) }.ratio(
            tail: tail, degreesOfFreedom: freedom)
    }
}
