import Foundation
import HangarModel

/// Compares one figure by install: paired where enough installs were on both releases, and clustered otherwise.
///
/// With ids, the ratio is that of a Poisson model with a level for each install or device group and for each day or
/// weekday, and its variance is clustered by install. Past 40,000 payloads it rests on a sample of up to 1,500 of the
/// candidate's installs, unless that has too few of a rare exit.
///
/// **Days.** Releases are compared on the days that they share, where that costs little precision or shows that the
/// change was the date's (Hausman's test). Otherwise each has its own days, and those on which a figure moved within
/// the releases are held only against each other. Either way an incident lands on neither. Without ids, the shared days
/// can clear a release but do not add to the case against it, since there those who updated meet those who did not.
///
/// **Who updated.** A change is inconclusive, as `adoptersDiffer`, where the whole fleet's level did not follow the
/// rollout; where the candidate's users have other habits and the fleet does not confirm it; or where a small paired
/// fall may be people who updated after a bad spell.
///
/// **Looking every day.** With ids, the chance of error is shared among six independent looks, which is about what four
/// weeks of daily ones are worth, and the hang rate gets half of it. Without ids, the allowance for repeats in
/// `MetricComparison` is wide enough to cover that.
struct LinkedDesigns {
    private struct Reading {
        let install: Int
        let unit: Int
        let devices: Int
        let day: Int
        let isCandidate: Bool
        let use: Double
        let amount: Double
    }

    /// With this many installs on both releases, or a quarter of the candidate's, the design is paired.
    private static let enoughPairs: Int = 30
    private static let leastEventsForDays: Int = 200

    private let sample: InstallSample
    private let measure: CohortTotals.Measure
    private let periods: Periods
    /// For each install on one model and OS version, its payloads.
    private let units: [[Reading]]
    private let sharedDays: Set<Int>
    /// Whether the base has had every day of the week, so that each can be held against its like.
    private let separatesWeekdays: Bool
    /// Whether the figure has too few events to give each day a level of its own.
    private let isRare: Bool

    init(
        _ measure: CohortTotals.Measure, from source: Source, in sample: InstallSample, periods: Periods,
        omitting cells: Set<GroupKey>
    ) {
        let series = CohortTotals.MeasureSeries(measure)
        var units: [[Reading]] = []
        var isUsed = Pair<[Bool]>(sample.days.map { _ in false }, sample.days.map { _ in false })
        for index in sample.rows.indices where sample.rows[index].payload.key.context.source == source {
            let (use, amount) = sample.rows[index].payload.sums(in: series)
            guard use > 0, cells.isEmpty || !cells.contains(sample.rows[index].payload.key) else { continue }
            let reading = Reading(
                install: sample.rows[index].install, unit: sample.rows[index].unit, devices: sample.rows[index].devices,
                day: sample.rows[index].day, isCandidate: sample.rows[index].isCandidate, use: use, amount: amount)
            if units.last?.last?.unit != reading.unit { units.append([]) }
            units[units.count - 1].append(reading)
            isUsed[isCandidate: reading.isCandidate][reading.day] = true
        }
        self.sample = sample
        self.measure = measure
        self.periods = periods
        self.units = units
        sharedDays = Set(
            sample.days.indices.filter { sample.days[$0] != nil && isUsed.base[$0] && isUsed.candidate[$0] })
        let baseDays = sample.days.indices.filter { isUsed.base[$0] }.compactMap { sample.days[$0] }
        let amounts = units.joined().lazy.map(\.amount)
        isRare = amounts.count { $0 > 0 } < Self.leastEventsForDays
        separatesWeekdays = !isRare && Set(baseDays.map(Self.weekday)).count == 7 && !sample.days.contains(nil)
    }

    /// Nil where the installs give no interval.
    var best: Contrast? {
        let pairs = units.filter(Self.hasBothSides)
        let installs = Pair(false, true).map { side in
            Set(units.lazy.filter { $0.contains { $0.isCandidate == side } }.map { $0[0].install }).count
        }
        let isPaired =
            pairs.count >= MetricComparison.leastPayloadsOfSmallSide
            && (pairs.count >= Self.enoughPairs || pairs.count * 4 >= installs.candidate)

        var best = isPaired ? onBestDays(units, sizes: pairedSizes) : clustered(units)
        if isPaired, let paired = best, let oneSided = clustered(units.filter { !Self.hasBothSides($0) }) {
            best = Self.joining(paired, with: oneSided)
        }
        best?.design.linking = isPaired ? .paired : .clustered
        best?.design.pairedInstalls = Set(pairs.map { $0[0].install }).count
        best?.design.installs = installs
        best?.design.isSampled = sample.isSampled
        return best
    }

    /// Installs that were seen on one release only add precision, unless they disagree with the pairs. Then it is they who
    /// differ, as those who never update do.
    private static func joining(_ paired: Contrast, with oneSided: Contrast) -> Contrast {
        let distance = oneSided.logRatio - paired.logRatio
        let rates = paired.estimates.both + oneSided.estimates.both
        guard oneSided.isLarge, rates.allSatisfy({ $0.events >= 1 }),
            distance * distance < 4 * (paired.variance + oneSided.variance)
        else { return paired }
        let weight = paired.variance / (paired.variance + oneSided.variance)
        let factor = exp(distance * weight)
        var joined = paired.widened(by: 1 - weight)
        joined.estimates.candidate = joined.estimates.candidate.scaled(by: factor)
        return joined
    }

    private func clustered(_ installs: [[Reading]]) -> Contrast? {
        let groups = Dictionary(grouping: installs.joined(), by: \.devices).sorted { $0.key < $1.key }.map(\.value)
        return onBestDays(groups.filter(Self.hasBothSides), sizes: clusteredSizes)
    }

    // MARK: Days

    /// `sizes` gives each side's weight for each install that counts, among the rows that it is given.
    private func onBestDays(_ units: [[Reading]], sizes: ([[Reading]]) -> Pair<[Double]>) -> Contrast? {
        let wideBlocks = sample.days.map {
            periods.number(of: $0) * 7 + (separatesWeekdays ? Self.weekday($0 ?? 0) : 0)
        }
        let weights = sizes(units)
        let wide = contrast(
            of: units, blocks: wideBlocks, weights: weights, days: periods.runs.isEmpty ? .all : .splitAtIncident)
        guard !sharedDays.isEmpty, !isRare else { return wide }
        let shared = contrast(
            of: units, blocks: Array(sample.days.indices), weights: weights, days: .shared(sharedDays.count))
        // On the shared days, a side may be no more than a few stragglers.
        let stragglers = Pair(false, true).map { side in
            Set(units.joined().lazy.filter { $0.isCandidate == side && sharedDays.contains($0.day) }.map(\.install))
                .count
        }
        let hasEnough = stragglers.both.allSatisfy { Double($0) >= MetricComparison.leastPayloads }
        return Contrast.choosing(shared: hasEnough ? shared : nil, orAllDays: wide)
    }

    private func contrast(of units: [[Reading]], blocks: [Int], weights: Pair<[Double]>, days: Design.DayChoice)
        -> Contrast?
    {
        guard weights.both.allSatisfy({ $0.count >= MetricComparison.leastPayloadsOfSmallSide }) else { return nil }
        let rows = units.map { unit in
            unit.map {
                Panel.Row(
                    install: $0.install, day: $0.day, block: blocks[$0.day], isCandidate: $0.isCandidate, use: $0.use,
                    amount: $0.amount)
            }
        }
        let panel = Panel(units: rows, installCount: sample.installCount, dayCount: sample.days.count)
        let allowsForDays = days == .all || days == .splitAtIncident
        guard let (estimates, freedom) = panel.estimates(isCount: measure.isCount, allowsForDays: allowsForDays) else {
            return nil
        }
        let effective = weights.map { side in pow(side.reduce(0, +), 2) / side.reduce(0) { $0 + $1 * $1 } }
        return Contrast(
            design: Design(days: days),
            estimates: estimates.map { $0.scaled(by: measure.scale) },
            degreesOfFreedom: freedom, observations: weights.map(\.count), effectiveObservations: effective)
    }

    private static func weekday(_ day: Day) -> Int { Int((day % 7 + 7) % 7) }

    // MARK: Sizes

    private static func hasBothSides(_ unit: [Reading]) -> Bool {
        unit.contains { $0.isCandidate } && unit.contains { !$0.isCandidate }
    }

    /// A pair counts for as much as its shorter side.
    private func pairedSizes(_ units: [[Reading]]) -> Pair<[Double]> {
        let weights = units.filter(Self.hasBothSides).map { unit in
            var use = Pair<Double>(0, 0)
            for reading in unit { use[isCandidate: reading.isCandidate] += reading.use }
            return use.mantelHaenszelWeight
        }
        return Pair(weights, weights)
    }

    private func clusteredSizes(_ groups: [[Reading]]) -> Pair<[Double]> {
        let zeros = [Double](repeating: 0, count: sample.installCount)
        var use = Pair(zeros, zeros)
        for reading in groups.joined() { use[isCandidate: reading.isCandidate][reading.install] += reading.use }
        return use.map { $0.filter { $0 > 0 } }
    }
}
