import HangarModel

// Old phones hang more, so a release with more of them looks worse although nothing changed. Each release is therefore
// measured within groups of like devices, and the groups are averaged with one set of weights for both.

/// One figure for both releases, as it would be on one mix of device models and OS versions.
struct AdjustedRates {
    /// Minor versions of a system are pooled where telling them apart would keep less of a family's weight than this.
    private static let poolingFloor: Double = 0.25

    let measure: CohortTotals.Measure
    let source: Source?
    /// The payloads that give the figure, and its plain mean over them.
    let payloads: Pair<Int>
    let unadjusted: Pair<Double?>
    /// The share of each side's use that is on devices the other side lacks.
    let leftOut: Pair<Double?>
    /// The share of the mix in which minor versions are pooled.
    let pooled: Double
    /// On the devices that both sides have: the payloads or installs, and how many independent ones they are worth.
    private(set) var matchedPayloads: Pair<Int>
    private(set) var effectivePayloads: Pair<Double>
    /// The cells of each group of devices that both sides have.
    let groups: [Pair<[Strata.Entry]>]
    private(set) var design = Design()
    var periods = Periods()
    /// Whether the difference may lie in who updated, and not in the release.
    var mayBeWhoUpdated: Bool = false
    /// The whole base, and the part of the candidate that is left out. Nil where none is.
    let unmatched: Pair<Estimate>?
    /// The most days that one group of devices covers.
    let days: Pair<Int>
    /// Nil where the sides have no devices in common.
    private(set) var rates: Pair<Double>?
    /// Nil also where both rates are zero, or nothing varies.
    private(set) var estimates: Pair<Estimate>?
    /// For Student's t, since the variances are estimates themselves.
    private(set) var degreesOfFreedom: Double

    /// Over all days, and with no regard to install ids.
    init(unlinked measure: CohortTotals.Measure, in strata: Strata) {
        var groups: [Pair<[Strata.Entry]>] = []
        let source: Source? = strata.source(of: measure)
        var all: [Pair<Moments>] = []
        var pooledWeight: Double = 0
        var base: [Strata.Entry] = []
        var unmatchedCandidate: [Strata.Entry] = []
        for family in source.map({ strata.families(of: $0, for: measure) }) ?? [] {
            let apart: [Pair<Moments>] = family.map { $0.map { Moments(measure, over: $0) } }
            let possible: Double = apart.total(\.use).mantelHaenszelWeight
            if apart.reduce(0, { $0 + $1.weight }) < possible * Self.poolingFloor {
                let pooled = Pair(family.flatMap(\.base), family.flatMap(\.candidate))
                groups.append(pooled)
                all.append(pooled.map { Moments(measure, over: $0) })
                pooledWeight += possible
            } else {
                groups += family
                all += apart
                unmatchedCandidate += zip(family, apart).filter { $1.weight == 0 }.flatMap(\.0.candidate)
            }
            base += family.flatMap(\.base)
        }
        let matched: [Pair<Moments>] = all.filter { $0.weight > 0 }
        let uses: Pair<Double> = all.total(\.use)
        let weight: Double = matched.reduce(0) { $0 + $1.weight }
        self.measure = measure
        self.source = source
        self.groups = zip(groups, all).filter { $1.weight > 0 }.map(\.0)
        payloads = all.total { Double($0.payloads) }.map { Int($0) }
        unadjusted = all.total(\.amount).map(with: uses) { $1 > 0 ? $0 / $1 * measure.scale : nil }
        leftOut = all.filter { $0.weight == 0 }.total(\.use).map(with: uses) { $1 > 0 ? $0 / $1 : nil }
        pooled = weight > 0 ? min(1, pooledWeight / weight) : 0
        // A side whose use is nearly all in one payload has only that one.
        matchedPayloads = matched.total { Double($0.payloads) }.map(with: matched.total(\.evenPayloads)) {
            Int($1 < 1.25 ? min($0, 1) : $0)
        }
        effectivePayloads = matched.total(\.effectivePayloads)
        unmatched = Self.estimates(of: measure, inOneGroup: Pair(base, unmatchedCandidate))
        days = Pair(all.map(\.base), all.map(\.candidate)).map { $0.map(\.days.count).max() ?? 1 }
        degreesOfFreedom = max(3, effectivePayloads.base + effectivePayloads.candidate - Double(matched.count) - 1)

        let mix = CommonMix(matched)
        rates = matched.isEmpty ? nil : mix.means.map { $0 * measure.scale }
        estimates = mix.estimates(of: measure)
    }

    /// Replaces the estimates with those of another design.
    mutating func adopt(_ contrast: Contrast) {
        design = contrast.design
        estimates = contrast.estimates
        rates = contrast.estimates.map(\.value)
        degreesOfFreedom = contrast.degreesOfFreedom
        matchedPayloads = contrast.observations
        effectivePayloads = contrast.effectiveObservations
    }

    private static func estimates(of measure: CohortTotals.Measure, inOneGroup entries: Pair<[Strata.Entry]>)
        -> Pair<Estimate>?
    {
        guard !entries.candidate.isEmpty else { return nil }
        let group = entries.map { Moments(measure, over: $0) }
        guard group.weight > 0, group.both.allSatisfy({ $0.payloads >= MetricComparison.leastPayloadsOfSmallSide })
        else { return nil }
        return CommonMix([group]).estimates(of: measure)
    }
}
