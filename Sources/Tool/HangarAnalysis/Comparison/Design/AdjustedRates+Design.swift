import Foundation
import HangarModel

// Which design a figure gets. Install ids are used wherever there are enough, since they remove what differs between
// users. Days are chosen apart from that, by `Contrast.choosing`.

extension AdjustedRates {
    /// Early adopters who use the app differently are taken to differ in a figure by up to this many times.
    private static let mostByHabits: Double = 2

    /// The figure by the best design that the payloads allow.
    init(_ measure: CohortTotals.Measure, in strata: Strata) {
        self.init(unlinked: measure, in: strata)
        guard let source, let estimates else { return }
        let allDays = Contrast(
            design: design, estimates: estimates, degreesOfFreedom: degreesOfFreedom, observations: matchedPayloads,
            effectiveObservations: effectivePayloads)
        let readings = strata.fleetDays.readings(of: measure, from: source)
        let daily = DailyRates(readings, of: strata.fleetDays, isCount: measure.isCount)
        periods = Periods(daily)

        var chosen = unlinkedContrast(allDays: allDays)
        if let sample = strata.installs,
            let linked = LinkedDesigns(
                measure, from: source, in: sample, periods: periods, omitting: strata.omittedCells(of: measure)
            ).best,
            // A sample of the installs may have too few of a rare exit.
            !sample.isSampled || linked.variance <= max(8 * Contrast.preciseVariance, 4 * chosen.variance)
        {
            chosen = linked
        }
        adopt(chosen)

        guard abs(chosen.logRatio) > 2 * chosen.variance.squareRoot() else { return }
        guard chosen.design.linking != .paired else {
            mayBeWhoUpdated = Self.mayBeReturnToMean(chosen, beside: allDays)
            return
        }
        let isCandidate = strata.fleetDays.releases.map(strata.releases.candidate.contains)
        guard let support = fleetSupport(for: exp(chosen.logRatio), daily: daily, isCandidate: isCandidate) else {
            return
        }
        let isWithinHabits =
            abs(chosen.logRatio) < log(Self.mostByHabits) && Self.habitsDiffer(in: strata, from: source)
        // A chi-squared of 4 is two standard errors. Where habits could explain the change, the fleet must confirm it.
        // Otherwise it must only not contradict it.
        mayBeWhoUpdated = support < (isWithinHabits ? 4 : -4)
    }

    // MARK: Without ids

    private func unlinkedContrast(allDays: Contrast) -> Contrast {
        let use = useByDay
        let sharedDays = Set(use.base.keys).intersection(use.candidate.keys).compactMap(\.self)
        var wide = allDays
        guard !sharedDays.isEmpty || !periods.runs.isEmpty else { return wide }

        // Where the releases' use is spread over the days in the same way, all days are shared days.
        let totals = use.map { $0.values.reduce(into: Weight.zero, +=) }
        let overlap = sharedDays.sorted().reduce(0) { sum, day in
            sum + min(use.base[day]?.share(of: totals.base) ?? 0, use.candidate[day]?.share(of: totals.candidate) ?? 0)
        }
        let allDaysAreShared = overlap > 0.9
        if allDaysAreShared { wide.design.days = .shared(sharedDays.count) }
        if !periods.runs.isEmpty, var split = contrast(inBlocks: { Int64(periods.number(of: $0)) }) {
            split.design.days = allDaysAreShared ? wide.design.days : .splitAtIncident
            wide = split
        }
        guard !allDaysAreShared, var shared = contrast(inBlocks: \.self) else { return wide }
        shared.design.days = .shared(sharedDays.count)
        // On the shared days, those who updated meet those who did not. With no ids to pair them by, those days can clear a
        // release, but do not add to the case against it.
        let isFurther = shared.logRatio * wide.logRatio > 0 && abs(shared.logRatio) > abs(wide.logRatio)
        return isFurther ? wide : Contrast.choosing(shared: shared, orAllDays: wide) ?? wide
    }

    private var useByDay: Pair<[Day?: Weight]> {
        let series = CohortTotals.MeasureSeries(measure)
        return Pair(groups.flatMap(\.base), groups.flatMap(\.candidate)).map { entries in
            entries.reduce(into: [:]) { use, entry in
                let sum = entry.cell.use(in: series).sum
                if sum > .zero { use[entry.day, default: .zero] += sum }
            }
        }
    }

    /// Holds the sides against each other only within one group of devices and one block. A day with no block is left out.
    private func contrast(inBlocks block: (Day?) -> Int64?) -> Contrast? {
        var wholes: [Pair<Moments>] = []
        var parts: [Pair<Moments>] = []
        for group in groups {
            let sides = group.map { Dictionary(grouping: $0) { block($0.day) } }
            let blocks = sides.base.keys.compactMap(\.self).filter { sides.candidate[$0] != nil }.sorted()
            let whole = sides.map { side in Moments(measure, over: blocks.flatMap { side[$0] ?? [] }) }
            guard whole.weight > 0 else { continue }
            wholes.append(whole)
            // One device can be in every block, so the allowance for repeats is still that of all the days.
            parts += blocks.map { block in
                sides.map(with: whole) { Moments(measure, over: $0[block] ?? []).repeating(as: $1) }
            }
        }
        let matched = parts.filter { $0.weight > 0 }
        let payloads = matched.total { Double($0.payloads) }.map { Int($0) }
        guard payloads.both.allSatisfy({ $0 >= MetricComparison.leastPayloadsOfSmallSide }),
            let estimates = CommonMix(matched).estimates(of: measure)
        else { return nil }
        let effective = wholes.total(\.effectivePayloads)
        return Contrast(
            design: Design(), estimates: estimates,
            degreesOfFreedom: max(3, effective.base + effective.candidate - Double(wholes.count) - 1),
            observations: payloads, effectiveObservations: effective)
    }

    // MARK: Who updated

    /// People who update after a bad spell would have had a better one anyway, so pairs can show a small fall that is not
    /// the release's. The same habit makes the candidate's users look worse than the base's, so a real fall shows both ways.
    private static func mayBeReturnToMean(_ paired: Contrast, beside unlinked: Contrast) -> Bool {
        paired.logRatio < 0 && paired.logRatio > log(0.75) && unlinked.logRatio > paired.logRatio / 3
    }

    /// Whether the candidate's users spend far more or less time in the app than the base's.
    private static func habitsDiffer(in strata: Strata, from source: Source) -> Bool {
        let sides = strata.entries(of: source).map { Moments(.metric(.hangRate), over: $0) }
        guard sides.both.allSatisfy({ $0.use > 0 }) else { return false }
        let times = sides.map { $0.use / Double($0.payloads) }
        let chance = (1 / sides.base.evenPayloads + 1 / sides.candidate.evenPayloads).squareRoot()
        return abs(log(times.candidate / times.base)) > log(1.15) + chance
    }

    /// If the release made the difference, the whole fleet's level follows its rollout. If those who updated differ, the
    /// fleet stays flat. This is how much better the first fits, as a chi-squared statistic. Nil where there are no
    /// days from before the rollout.
    private func fleetSupport(for ratio: Double, daily: DailyRates, isCandidate: [Bool]) -> Double? {
        let totals = daily.totals
        let used = totals.indices.filter { totals[$0].expected > 0 }
        let byPeriod = Dictionary(grouping: used) { periods.number(of: daily.days[$0]) }.sorted { $0.key < $1.key }
        let hasCandidate: (Int) -> Bool = { day in zip(daily.rows, isCandidate).contains { $1 && $0[day].use > 0 } }
        guard used.count - byPeriod.count >= 3, let first = used.first, !hasCandidate(first) else { return nil }
        func distance(ratio: Double) -> Double {
            byPeriod.reduce(0) { sum, period in
                let shape = period.value.map { day in
                    zip(daily.rows, isCandidate).reduce(0) { $0 + $1.0[day].expected * ($1.1 ? ratio : 1) }
                }
                let level = period.value.reduce(0) { $0 + totals[$1].amount } / shape.reduce(0, +)
                guard level > 0 else { return sum }
                return zip(period.value, shape).reduce(sum) {
                    $0 + pow(totals[$1.0].amount - $1.1 * level, 2) / ($1.1 * level)
                }
            }
        }
        let flat = distance(ratio: 1)
        let following = distance(ratio: ratio)
        let whole = totals.total
        let dispersion = max(
            whole.spread(isCount: daily.isCount) / whole.amount,
            min(flat, following) / Double(used.count - byPeriod.count))
        return (flat - following) / dispersion
    }
}
