import HangarModel

/// One figure on a run of days against all the days before it, and the incident that this amounts to.
struct Rise {
    static let leastDaysBefore: Int = 3
    static let leastPayloadsADay: Double = 5
    /// An incident is at least this ratio, and is shown to be over the second.
    static let leastRatio: Double = 1.3
    static let leastLow: Double = 1.1
    /// With less than a week before it, a rise may be the weekend's, and must be this large.
    private static let leastRatioInFirstWeek: Double = 1.8
    /// The whole fleet has the more payloads, and so gets the strict test. Within the releases, the chance of error is
    /// this many times as large.
    private static let easingWithinReleases: Double = 100

    private let run: ClosedRange<Int>
    private let rates: DailyRates
    private let daysBefore: Int
    /// Before and during: for each release, for the whole fleet, and for the fleet with only the last week as before.
    private let byRelease: [Pair<RateSums>]
    private let inFleet: Pair<RateSums>
    private let sinceLastWeek: Pair<RateSums>
    private let dispersions: Pair<Double>
    /// The relative variance that each side has from day to day, beyond chance.
    private let noise: Pair<Double>
    private let payloadsADay: Double

    /// Nil where there is too little before the run, or on it.
    init?(on run: ClosedRange<Int>, in rates: DailyRates) {
        let totals = rates.totals
        let before = (0..<run.lowerBound).filter { totals[$0].use > 0 }
        let during = run.filter { totals[$0].use > 0 }
        inFleet = Pair(before, during).map { days in days.map { totals[$0] }.total }
        payloadsADay = min(
            inFleet.base.payloads / Double(before.count), inFleet.candidate.payloads / Double(during.count))
        guard before.count >= Self.leastDaysBefore, payloadsADay >= Self.leastPayloadsADay else { return nil }

        self.run = run
        self.rates = rates
        daysBefore = before.count
        byRelease = rates.sums(on: run, against: before)
        sinceLastWeek = Pair(before.suffix(7).map { totals[$0] }.total, inFleet.candidate)
        dispersions = Self.dispersions(in: byRelease, of: rates, days: during.count { totals[$0].amount > 0 })
        let dayNoise = rates.dayNoise(on: before, dispersion: rates.dispersions(in: byRelease).base)
        noise = Pair(before.count, during.count).map { dayNoise / Double($0) }
    }

    /// Whether a part of the fleet is shown to have had little of a rise.
    static func isFlat(_ ratio: Ratio, beside rise: Double) -> Bool {
        ratio.value < 1 + (min(rise, 3) - 1) / 4 && ratio.high < min(rise, 1 + (rise - 1) * 0.75)
    }

    /// Nil where it is too small, or may be chance. Days after `lastFullDay` have hardly begun to report.
    func incident(of measure: CohortTotals.Measure, in fleet: FleetDays, lastFullDay: Int, tail: Double) -> Incident? {
        // A release's coming moves the whole fleet too, and people who move between releases can raise each one's level while
        // the fleet's stays. So it must show in both.
        guard let levels = byRelease.levels(dispersions: dispersions),
            let fleetLevels = [inFleet].levels(dispersions: dispersions)
        else { return nil }
        let ratio = interval(of: levels, tail: tail * Self.easingWithinReleases)
        let least = daysBefore < 7 ? Self.leastRatioInFirstWeek : Self.leastRatio
        guard ratio.value >= least, ratio.low > Self.leastLow, interval(of: fleetLevels, tail: tail).low > Self.leastLow
        else { return nil }

        // Who updates first pulls the rise within the releases down, and a worse release pushes the fleet's up.
        let recent = [sinceLastWeek].levels(dispersions: dispersions)
        let other = recent.map { interval(of: $0, tail: Comparison.tail(tests: 1)) } ?? ratio
        let usualRate = inFleet.candidate.expected / inFleet.candidate.use * measure.scale
        var incident = Incident(
            measure: measure, basis: .earlierDays, days: fleet.days[run.lowerBound]...fleet.days[run.upperBound],
            isOngoing: run.upperBound >= lastFullDay || !hasEnded(from: levels),
            rates: levels.map { $0.value * usualRate },
            ratio: Ratio(value: ratio.value, low: min(ratio.low, other.low), high: max(ratio.high, other.high)),
            fleetRates: other.low > 1 ? recent?.map { $0.value * usualRate } : nil,
            releases: byRelease.indices.filter { byRelease[$0].candidate.use > 0 }.map { fleet.releases[$0] })
        narrow(&incident, among: fleet.releases, tail: tail * Self.easingWithinReleases)
        return incident
    }

    /// Names only the releases in which it rose. A flag or a server path that some have leaves the others as they were.
    private func narrow(_ incident: inout Incident, among releases: [Release], tail: Double) {
        let own = byRelease.map { [$0].levels(dispersions: dispersions).map { interval(of: $0, tail: 0.001) } }
        let risen = own.indices.filter { own[$0]?.value ?? 0 > Self.leastLow }
        let surelyRisen = risen.filter { own[$0]?.low ?? 0 > Self.leastLow }
        if !risen.isEmpty { incident.releases = risen.map { releases[$0] } }
        guard let levels = surelyRisen.map({ byRelease[$0] }).levels(dispersions: dispersions) else { return }
        let ratio = interval(of: levels, tail: tail)
        let spared = own.indices.filter { own[$0].map { Self.isFlat($0, beside: ratio.value) } ?? false }
        guard !spared.isEmpty else { return }

        let touched = surelyRisen.map { byRelease[$0].candidate }.total
        let usualRate = touched.expected / touched.use * incident.measure.scale
        incident.releases = surelyRisen.map { releases[$0] }
        incident.spared = spared.map { releases[$0] }
        if surelyRisen.count == 1 { incident.slice = .init(dimension: .release, value: incident.releases[0].name) }
        incident.rates = levels.map { $0.value * usualRate }
        incident.ratio = ratio
        incident.fleetRates = nil
        incident.useShare = touched.use / inFleet.candidate.use
    }

    private func interval(of levels: Pair<Estimate>, tail: Double) -> Ratio {
        let noisy = levels.map(with: noise) { Estimate(value: $0.value, step: $0.step + $0.value * $1) }
        return noisy.ratio(tail: tail, degreesOfFreedom: payloadsADay - 1)
    }

    /// Whether the days after the run are nearer the level before it than its own.
    private func hasEnded(from levels: Pair<Estimate>) -> Bool {
        let sums = rates.sums(on: run, against: run.upperBound + 1..<rates.days.count)
        guard let later = sums.levels(dispersions: Pair(1, 1)) else { return false }
        return later.base.value / later.candidate.value < (1 + levels.base.value / levels.candidate.value) / 2
    }

    /// One install that has begun to fail every day makes the run's payloads more uneven than a rise in everyone's would.
    /// That excess counts once for each day, so that the install is one observation.
    private static func dispersions(in sums: [Pair<RateSums>], of rates: DailyRates, days: Int) -> Pair<Double> {
        let dispersions = rates.dispersions(in: sums)
        let rise = sums.map(\.candidate).total.level / sums.map(\.base).total.level
        let usual: Double =
            if rates.isCount {
                dispersions.base > 0 ? dispersions.base : 1
            } else {
                dispersions.base > 0 ? dispersions.base * min(max(rise, 1), 3) : 0
            }
        let during =
            max(dispersions.base, dispersions.candidate) + max(0, dispersions.candidate - usual) * Double(days - 1)
        return Pair(dispersions.base > 0 ? dispersions.base : dispersions.candidate, during)
    }
}
