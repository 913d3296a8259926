import Foundation
import HangarModel

// A release cannot change after it is out. So when a release's figure moves from one day to the next, something else
// moved it: a server, a flag, the data. This looks for runs of days that differ from the others within each release.

/// One figure for each release on each day.
struct DailyRates: Sendable {
    /// A run of days, as places in `days`, whose level differs from that of the others.
    struct Shift: Sendable {
        let run: ClosedRange<Int>
        /// Positive for a rise. Its square over the payloads' dispersion is a chi-squared statistic.
        let score: Double
    }

    let days: [Day]
    let isCount: Bool
    /// Each row is one release, or a part of its days, and has a sum for every day.
    private(set) var rows: [[RateSums]]

    init(_ readings: some Sequence<FleetDays.Reading>, of fleet: FleetDays, isCount: Bool) {
        days = fleet.days
        self.isCount = isCount
        rows = fleet.releases.map { _ in fleet.days.map { _ in RateSums() } }
        for reading in readings { rows[reading.release][reading.day] += reading.sums }
    }

    /// All releases together, for each day.
    var totals: [RateSums] { days.indices.map { day in rows.lazy.map { $0[day] }.total } }

    /// The run that differs most from the other days of the same releases.
    func strongestShift(risesOnly: Bool) -> Shift? {
        let used = totals.enumerated().filter { $1.use > 0 }.map(\.offset)
        let wholes = rows.map(\.total)
        let active = rows.indices.filter { wholes[$0].amount > 0 }
        var best: Shift?
        for (place, first) in used.enumerated() {
            var inside = [(amount: Double, expected: Double)](repeating: (0, 0), count: rows.count)
            for last in used[place...] {
                var excess: Double = 0
                var variance: Double = 0
                for row in active {
                    inside[row].amount += rows[row][last].amount
                    inside[row].expected += rows[row][last].expected
                    let share = inside[row].expected / wholes[row].expected
                    guard share > 0, share < 1 - 1e-9 else { continue }
                    excess += inside[row].amount - wholes[row].amount * share
                    variance += wholes[row].amount * share * (1 - share)
                }
                guard variance > 0, !risesOnly || excess > 0 else { continue }
                let score = excess / variance.squareRoot()
                // The margin keeps rounding from choosing between a run and its complement.
                if abs(score) > abs(best?.score ?? 0) * (1 + 1e-9) { best = Shift(run: first...last, score: score) }
            }
        }
        return best
    }

    /// For each row, its sums on the other days and on the run's.
    func sums(on run: ClosedRange<Int>, against others: some Collection<Int>) -> [Pair<RateSums>] {
        rows.map { row in Pair(others.lazy.map { row[$0] }.total, row[run].total) }
    }

    /// How much of the amount one independent observation is, on each side of these sums.
    func dispersions(in sums: [Pair<RateSums>]) -> Pair<Double> {
        Pair(sums.map(\.base), sums.map(\.candidate)).map { side in
            let amount = side.total.amount
            return amount > 0 ? side.reduce(0) { $0 + $1.spread(isCount: isCount) } / amount : 0
        }
    }

    /// The relative variance of the level from one of these days to another, beyond what chance gives.
    func dayNoise(on others: [Int], dispersion: Double) -> Double {
        let levels = rows.map { row in others.lazy.map { row[$0] }.total.level }
        var distance: Double = 0
        var allExpected: Double = 0
        for day in others {
            let amount = rows.reduce(0) { $0 + $1[day].amount }
            let expected = zip(rows, levels).reduce(0) { $0 + $1.0[day].expected * $1.1 }
            guard expected > 0 else { continue }
            distance += (amount - expected) * (amount - expected) / expected
            allExpected += expected
        }
        return allExpected > 0 ? max(0, distance - dispersion * Double(others.count - 1)) / allExpected : 0
    }

    mutating func remove(_ run: ClosedRange<Int>) {
        for row in rows.indices {
            for day in run { rows[row][day] = RateSums() }
        }
    }

    func keeping(_ run: ClosedRange<Int>) -> DailyRates {
        var rates = self
        rates.rows = rows.map { row in row.indices.map { run.contains($0) ? row[$0] : RateSums() } }
        return rates
    }

    /// Gives the run rows of its own, so that it is no longer held against the other days.
    mutating func setApart(_ run: ClosedRange<Int>) {
        let inside = keeping(run).rows
        remove(run)
        rows += inside
    }
}
