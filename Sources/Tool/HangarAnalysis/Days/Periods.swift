import Foundation
import HangarModel

/// Splits the days where a figure moved within the releases. A comparison holds the releases against each other only inside
/// one period, so that an incident lands on neither.
struct Periods: Equatable, Sendable {
    private static let mostRuns: Int = 3
    private static let leastRatio: Double = 1.2
    /// Splitting without need costs only some precision, so these chances are high. A run that has two ends is one of many more.
    private static let tailOfStep: Double = 5e-4
    private static let tailOfRun: Double = 2e-5

    /// The runs of days that differ from the others. They may overlap.
    private(set) var runs: [ClosedRange<Day>] = []

    init() {}

    init(_ given: DailyRates) {
        var rates = given
        let totals = given.totals
        let used = totals.indices.filter { totals[$0].use > 0 }
        while runs.count < Self.mostRuns, let shift = rates.strongestShift(risesOnly: false) {
            let others = used.filter { !shift.run.contains($0) }
            let sums = rates.sums(on: shift.run, against: others)
            let dispersion = rates.dispersions(in: sums).both.max() ?? 0
            let isFirst = shift.run.lowerBound == used.first
            let isLast = shift.run.upperBound == used.last
            guard let levels = sums.levels(dispersions: Pair(dispersion, dispersion)) else { return }
            let ratio = levels.ratio(tail: isFirst || isLast ? Self.tailOfStep : Self.tailOfRun)
            guard ratio.low > 1 || ratio.high < 1 else { return }

            // When those who hang most update first, each release's level falls and the fleet's stays. That is no shift.
            let withinReleases = log(levels.candidate.value / levels.base.value)
            let inFleet = log(totals[shift.run].total.level / others.map { totals[$0] }.total.level)
            guard abs(withinReleases) > log(Self.leastRatio), inFleet * withinReleases > 0,
                abs(inFleet) > log(Self.leastRatio)
            else { return }
            // Diagnostics may be from later days than any metric payload.
            let start: Day = isFirst ? .min : rates.days[shift.run.lowerBound]
            let end: Day = isLast ? .max : rates.days[shift.run.upperBound]
            runs.append(start...end)
            rates.setApart(shift.run)
        }
    }

    /// A small number that two days share if they are in one period.
    func number(of day: Day?) -> Int {
        guard let day else { return 0 }
        return runs.reduce(0) { $0 * 2 + ($1.contains(day) ? 1 : 0) }
    }
}
