import HangarModel

/// One figure in both releases.
///
/// The method, for payloads with no install ids:
///
/// 1. **Figures.** Hang rate, both hitch rates, launch time, peak and suspended memory, and each exit reason but
///    `normal` per foreground hour, with the crash rate as a whole where it has several reasons. Each is total over
///    total, from the first source that both releases have. A hang or launch counts as 60 s at most. Payloads that say
///    that they span two versions, as OS 27's do, are left out and counted.
/// 2. **One mix of devices.** Payloads are grouped by model and OS version. Both releases' group means are averaged
///    with Mantel–Haenszel weights, 1 / (1 / base use + 1 / candidate use), so thin groups count for little. A group
///    that one side lacks is left out, and its share of use is reported. Where that would cost a model over three
///    quarters of its weight on a major OS version, its minor versions are pooled. Models and major versions never are.
/// 3. **Variance** comes from each payload's distance to its group's level, times the ratio seen in the other groups.
///    Exit counts are squared as they are, so 500 exits in one payload are one observation. Each side is taken to be at
///    least as uneven as both together.
/// 4. **Repeats.** Without ids, devices are not linked from day to day, so each group's variance is multiplied by 1 +
///    (days covered − 1) / 2. A day is covered if the figure was above zero on it. Undated payloads count as different
///    days, up to 28.
/// 5. **The interval** treats each side as mean² / variance independent events, and is Clopper and Pearson's for two
///    counts, widened by Student's t. So it holds at zero: 0 exits against 40 on as many devices is worse, and 0
///    against 1 is not. By Bonferroni's rule, all the intervals hold together with 95% confidence.
/// 6. **A small side**, worth fewer than 10 independent payloads, can be shown to be worse, but not the same or better.
///    There is no interval with under 3 payloads, or where nothing varies.
/// 7. **Extreme payloads.** Sums are kept by model, OS version and day. Where a figure's interval is too wide for a
///    verdict, Hangar looks for such cells, on either side, that each have more squared distance from the mean than all
///    the rest together, and that hold at most 20% of the payloads in which the figure is above zero. If the figure is
///    worse without them, that is its verdict. Any other verdict needs all the payloads. The output says what it found,
///    and gives the figure both ways.
package struct MetricComparison: Sendable {
    /// Why a verdict is inconclusive.
    package enum Doubt: String, Sendable {
        /// A side has no payload that gives the figure, or the sides have it from different sources.
        case noData
        case noCommonDevices
        case bothZero
        /// Every payload gives the same value, as no real fleet does, so the noise is unknown.
        case noVariation
        case tooFewPayloads
        case wideInterval
        /// The releases differ, but in a way that points to who updated.
        case adoptersDiffer
    }

    /// A few payloads that made the interval too wide for a verdict.
    package struct Extremes: Sendable {
        package let payloads: Pair<Int>
        /// Whether the figures are without them, as they are where the rest show that the candidate is worse.
        package let areLeftOut: Bool
        /// The means the other way: with them where they are left out, and else without.
        package let otherRates: Pair<Double>
    }

    /// A side that is worth fewer independent payloads than this says little about how devices vary. It can be shown to be
    /// worse, but not to be the same or better.
    package static let leastPayloads: Double = 10
    /// With fewer payloads than this on a side there is no interval at all.
    static let leastPayloadsOfSmallSide: Int = 3
    /// The largest `dataNeeded`.
    package static let mostDataNeeded: Double = 1000

    package let measure: CohortTotals.Measure
    package let source: Source?
    package let verdict: Verdict
    package let design: Design
    /// Nil where the data give no interval; `doubt` then says why.
    package let ratio: Ratio?
    /// The means on the common mix of devices, in the metric's unit or, for exits, per foreground hour.
    package let rates: Pair<Double>?
    /// The plain means, each on its own side's mix.
    package let unadjusted: Pair<Double?>
    package let payloads: Pair<Int>
    /// The share of each side's use that was left out, being on a model and OS version that the other side lacks.
    package let leftOut: Pair<Double?>
    /// The share of the common mix in which minor OS versions were pooled.
    package let pooled: Double
    package let doubt: Doubt?
    /// About how many times as many devices would give a verdict, if the ratio stayed as it is. Nil where there is a
    /// verdict, where more of the same would not help, and past `mostDataNeeded`.
    package let dataNeeded: Double?
    package private(set) var extremes: Extremes?
    /// Whether it was really compared: it has an interval, or is zero on both sides, and one side at least is not small.
    let isCompared: Bool
    /// The whole base's mean and that of the candidate's use that was left out, where the second is far worse.
    let unmatchedRates: Pair<Double>?

    /// Looks again without outliers where they left no verdict, so that one wild payload cannot open a gate. Only a
    /// "worse" stands, and its outliers then leave `strata`: calling a release fine needs all its payloads.
    func reconsidered(in strata: inout Strata, tail: Double, tolerance: Double) -> MetricComparison {
        guard doubt == .wideInterval, let source, let rates,
            let outliers = Outliers(measure, in: strata.entries(of: source))
        else { return self }
        let rest: Strata = strata.omitting(outliers, from: measure)
        let second = MetricComparison(AdjustedRates(measure, in: rest), tail: tail, tolerance: tolerance)
        guard let secondRates = second.rates else { return self }
        let isWorse: Bool = second.verdict == .worse
        if isWorse { strata = rest }
        var result: MetricComparison = isWorse ? second : self
        result.extremes = Extremes(
            payloads: outliers.payloads, areLeftOut: isWorse, otherRates: isWorse ? rates : secondRates)
        return result
    }

    /// `evenTail` is the figure's equal part of the comparison's chance of error.
    init(_ adjusted: AdjustedRates, tail evenTail: Double, tolerance: Double) {
        let tail = adjusted.tail(even: evenTail)
        design = adjusted.design
        measure = adjusted.measure
        source = adjusted.source
        rates = adjusted.rates
        unadjusted = adjusted.unadjusted
        payloads = adjusted.payloads
        leftOut = adjusted.leftOut
        pooled = adjusted.pooled
        ratio = adjusted.ratio(tail: tail)
        verdict = adjusted.verdict(of: ratio, tolerance: tolerance)
        doubt = verdict == .inconclusive ? adjusted.doubt : nil
        let hasLargeSide = adjusted.effectivePayloads.both.contains { $0 >= Self.leastPayloads }
        isCompared = hasLargeSide && (ratio != nil || doubt == .bothZero && adjusted.hasEnoughForInterval)
        unmatchedRates = adjusted.unmatched.flatMap { $0.ratio(tail: tail).low > Gap.farWorse ? $0.map(\.value) : nil }
        dataNeeded =
            doubt == .wideInterval || doubt == .tooFewPayloads
            ? adjusted.dataNeeded(tail: tail, tolerance: tolerance) : nil
    }
}

extension AdjustedRates {
    /// What keeps the figure from having an interval.
    var obstacle: MetricComparison.Doubt? {
        guard !payloads.both.contains(0), !unadjusted.both.contains(nil) else { return .noData }
        guard let rates else { return .noCommonDevices }
        if rates == Pair(0, 0) { return .bothZero }
        if !hasEnoughForInterval { return .tooFewPayloads }
        if mayBeWhoUpdated { return .adoptersDiffer }
        return estimates == nil ? .noVariation : nil
    }

    /// Why there is no verdict, given that there is none.
    fileprivate var doubt: MetricComparison.Doubt { obstacle ?? (isSmall ? .tooFewPayloads : .wideInterval) }

    /// People look every day. Without ids, the allowance for repeats is wide enough to cover that. With them there is no such
    /// slack, so the chance of error is shared among the looks too, and the hang rate gets half of it. Looks at growing data
    /// mostly repeat each other: four weeks of them err as often as about this many independent ones.
    fileprivate func tail(even: Double) -> Double {
        let independentLooks: Double = 6
        guard design.linking != .unlinked else { return even }
        return (measure == .metric(.hangRate) ? Comparison.tail(tests: 1) : even) / 2 / independentLooks
    }

    var isSmall: Bool { shortfall > 1 }

    var hasEnoughForInterval: Bool {
        matchedPayloads.both.allSatisfy { $0 >= MetricComparison.leastPayloadsOfSmallSide }
    }

    fileprivate func verdict(of ratio: Ratio?, tolerance: Double) -> Verdict {
        let verdict = ratio?.verdict(tolerance: tolerance) ?? .inconclusive
        if mayBeWhoUpdated, verdict != .same { return .inconclusive }
        return isSmall && verdict != .worse ? .inconclusive : verdict
    }

    /// The interval that there would be with `growth` times the devices.
    func ratio(tail: Double, growth: Double = 1) -> Ratio? {
        guard growth >= shortfall || hasEnoughForInterval else { return nil }
        return estimates?.ratio(tail: tail, degreesOfFreedom: degreesOfFreedom, growth: growth)
    }

    fileprivate func dataNeeded(tail: Double, tolerance: Double) -> Double? {
        let steps: [Double] = [1, 10, 100].flatMap { decade in [1.5, 2, 3, 4, 5, 7, 10].map { $0 * decade } }
        return steps.first { growth in
            guard growth >= shortfall else { return false }
            return ratio(tail: tail, growth: growth)?.verdict(tolerance: tolerance) != .inconclusive
        }
    }

    /// How many times as many independent payloads the smaller side needs in order not to be small.
    private var shortfall: Double {
        MetricComparison.leastPayloads / min(effectivePayloads.base, effectivePayloads.candidate)
    }
}
