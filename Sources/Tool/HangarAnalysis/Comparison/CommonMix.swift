import HangarModel

// Some users hang far more than others. This measures that spread within each group of like devices, and the wider it
// is, the wider the interval. The weights are Mantel and Haenszel's.

/// Both sides' means over the groups of devices that they share, with one set of weights, and how sure those means are.
struct CommonMix {
    let means: Pair<Double>
    private let strata: [Pair<Moments>]
    private let weight: Double
    private let size: Double

    init(_ strata: [Pair<Moments>]) {
        let weight: Double = strata.reduce(0) { $0 + $1.weight }
        means = strata.reduce(Pair(0, 0)) { sums, stratum in
            sums.map(with: stratum) { $0 + stratum.weight / weight * $1.amount / $1.use }
        }
        size = strata.reduce(0) { $0 + $1.size }
        self.strata = strata
        self.weight = weight
    }

    /// In the figure's own unit. Nil where both means are zero, or nothing varies.
    func estimates(of measure: CohortTotals.Measure) -> Pair<Estimate>? {
        guard means.base + means.candidate > 0 else { return nil }
        var variances = Pair<Double>(0, 0)
        // What the variance would be, for each unit of the mean, if the amounts were counts of independent events.
        var units = Pair<Double>(0, 0)
        var allSpread: Double = 0
        for stratum in strata {
            // Counts are not centred, so that one payload with 500 exits is one observation even alone in its group.
            let spreads: Pair<Double> = measure.isCount ? stratum.map(\.amountSquares) : residuals(in: stratum)
            let square: Double = stratum.weight * stratum.weight / weight / weight
            let parts: Pair<Double> = stratum.map(with: spreads) { $1 * $0.daysWithAmount.inflation / $0.use / $0.use }
            variances = variances.map(with: parts) { $0 + square * $1 }
            units = units.map(with: stratum) { $0 + square / $1.use }
            allSpread += spreads.base + spreads.candidate
        }
        // Below this, what is left is rounding.
        guard allSpread > strata.total(\.amountSquares).both.reduce(0, +) * 1e-10 else { return nil }
        // A side that saw little, or by luck no extreme device, is taken to be as uneven as the two together.
        let dispersion: Double =
            (variances.base / units.base + variances.candidate / units.candidate) / (means.base + means.candidate)
        let steps: Pair<Double> = variances.map(with: means) { $1 > 0 ? $0 / $1 : 0 }
            .map(with: units) { max($0, dispersion * $1) }
        return means.map(with: steps) { Estimate(value: $0, step: $1).scaled(by: measure.scale) }
    }

    /// Each side's squared distance from one level for the group, times the ratio between the sides. Around each side's
    /// own mean, a group with one device a side would show nothing of how devices differ.
    private func residuals(in stratum: Pair<Moments>) -> Pair<Double> {
        let proportions: Pair<Double> = proportions(for: stratum)
        // By effective payloads, or one payload with vast use would set the level and leave no residual.
        let sizes: Pair<Double> = stratum.map(\.effectivePayloads)
        let seen: Pair<Double> = stratum.map(with: sizes) { $0.amount / $0.use * $1 }
        let level: Double =
            (seen.base + seen.candidate) / (proportions.base * sizes.base + proportions.candidate * sizes.candidate)
        let total: Double = sizes.base + sizes.candidate
        return stratum.map(with: proportions) { $0.residual(at: level * $1) * total / (total - 1) }
    }

    /// The ratio as the other groups have it, so that an extreme device cannot explain itself. A group that is most of
    /// the data has nothing better to go by than the whole.
    private func proportions(for stratum: Pair<Moments>) -> Pair<Double> {
        guard stratum.size * 2 <= size else { return means }
        let others: Pair<Double> = means.map(with: stratum) { $0 - stratum.weight / weight * $1.amount / $1.use }
        return zip(others.both, means.both).allSatisfy { $0 > $1 * 1e-12 } ? others : Pair(1, 1)
    }
}
