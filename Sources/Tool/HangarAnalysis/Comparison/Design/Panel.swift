import Foundation

// The model is that a payload's amount is, on average,
//
//     its use × a level for its unit × a level for its block of days × the ratio, if it is the candidate's.
//
// With an install as the unit, whatever differs between users drops out, early adopters included. With a day as the block,
// so does whatever came on a date. It is fitted as a conditional Poisson regression, which needs only the mean to be right.
// The variance comes from how the installs disagree, so each install is one observation however much it sent.

/// Payloads arranged by unit and by block of days, from which the candidate's ratio to the base is estimated.
struct Panel {
    struct Row {
        let install: Int
        let day: Int
        let block: Int
        let isCandidate: Bool
        let use: Double
        let amount: Double
    }

    /// What each install adds to the evidence on the ratio, under one fit.
    private struct Evidence {
        var scores: [Double]
        var information: [Double]
        var baseInformation: Double = 0
        /// For each day: its amount, what the fit expects, and how much a change in its level would move the estimate.
        var days: [(amount: Double, expected: Double, pull: Double)]
        var squaredDistance: Double = 0

        var total: Double { information.reduce(0, +) }
    }

    private static let mostSteps: Int = 30
    private static let largestLogRatio: Double = 12

    /// Those of the units that have any amount. The others say nothing of a ratio.
    private let rows: [Row]
    private let units: [Range<Int>]
    private let use: Pair<Double>
    private let amount: Pair<Double>
    /// The parameters are the ratio's logarithm, and then each block's.
    private let size: Int
    private let installCount: Int
    private let dayCount: Int

    init(units given: [[Row]], installCount: Int, dayCount: Int) {
        var rows: [Row] = []
        var units: [Range<Int>] = []
        var use = Pair<Double>(0, 0)
        var amount = Pair<Double>(0, 0)
        for unit in given {
            for row in unit {
                use[isCandidate: row.isCandidate] += row.use
                amount[isCandidate: row.isCandidate] += row.amount
            }
            guard unit.count > 1, unit.contains(where: { $0.amount > 0 }) else { continue }
            units.append(rows.count..<rows.count + unit.count)
            rows += unit
        }
        self.rows = rows
        self.units = units
        self.use = use
        self.amount = amount
        self.installCount = installCount
        self.dayCount = dayCount
        size = 2 + (rows.lazy.map(\.block).max() ?? 0)
    }

    /// The rates, in amount over use, and the degrees of freedom of their variance. With `allowsForDays`, that takes in how
    /// the level varies from day to day inside the blocks. Nil where the rows say nothing of the ratio, or nothing varies.
    func estimates(isCount: Bool, allowsForDays: Bool) -> (estimates: Pair<Estimate>, degreesOfFreedom: Double)? {
        guard !rows.isEmpty else { return nil }
        let unchangedFit = fit(from: [Double](repeating: 0, count: size), holdingRatio: true)
        let unchanged = evidence(under: unchangedFit)
        let information = unchanged.total
        let rowAmount = rows.reduce(0) { $0 + $1.amount }
        guard information > rowAmount * 1e-6 else { return nil }

        let bestFit = fit(from: unchangedFit, holdingRatio: false)
        let best = evidence(under: bestFit)
        let freedom = max(1, rows.count - units.count - size + 1)
        let payloadDispersion = best.squaredDistance / rowAmount * Double(rows.count) / Double(freedom)
        let dispersion = max(isCount ? 1 : 0, payloadDispersion, installDispersion(unchanged: unchanged, best: best))
        guard dispersion > rowAmount / Double(rows.count) * 1e-10 else { return nil }
        let dayDispersion = allowsForDays ? dayVariance(best, dispersion: payloadDispersion) * best.total : 0

        // The two counts of independent events that would give the same ratio with the same certainty.
        let candidateShare = min(max(unchanged.baseInformation / information, 1e-6), 1 - 1e-6)
        let shares = Pair(1 - candidateShare, candidateShare)
        let events = information / (shares.base * shares.candidate) / (dispersion + dayDispersion)
        let factors = Pair(amount.base > 0 ? 1 : 0, amount.candidate > 0 ? exp(bestFit[0]) : 0)
        let level = (amount.base + amount.candidate) / (factors.base * use.base + factors.candidate * use.candidate)
        let mix = shares.base * factors.base + shares.candidate * factors.candidate
        let estimates = factors.map(with: shares) { Estimate(value: level * $0, step: level * mix / (events * $1)) }
        let installs = information * information / unchanged.information.reduce(0) { $0 + $1 * $1 }
        return (estimates, max(3, installs - 1))
    }

    /// How much of the amount one independent observation is, by how the installs disagree. Each install's score is
    /// enlarged by its own pull on the fit, or an install in a crash loop would explain itself. That has no meaning where a
    /// side has nothing, and there the scores under no change serve.
    private func installDispersion(unchanged: Evidence, best: Evidence) -> Double {
        let underNoChange = unchanged.scores.reduce(0) { $0 + $1 * $1 } / unchanged.total
        let total = best.total
        guard total > unchanged.total * 1e-3 else { return underNoChange }
        let squares = zip(best.scores, best.information).reduce(0) { sum, install in
            let score = install.0 / max(1e-6, 1 - install.1 / total)
            return sum + score * score
        }
        return min(underNoChange, squares / total)
    }

    /// What the days' own levels add to the variance of the ratio's logarithm, where they clearly vary more than by chance.
    private func dayVariance(_ best: Evidence, dispersion: Double) -> Double {
        let days = best.days.filter { $0.expected > 0 }
        let freedom = Double(days.count - Set(rows.lazy.map(\.block)).count - 1)
        let total = best.total
        guard freedom >= 3, total > 0 else { return 0 }
        let distance = days.reduce(0) { $0 + ($1.amount - $1.expected) * ($1.amount - $1.expected) / $1.expected }
        let excess = distance - dispersion * (freedom + (2 * freedom).squareRoot())
        let meanExpected = days.reduce(0) { $0 + $1.expected } / Double(days.count)
        let dayNoise = max(0, excess) / freedom / meanExpected
        return dayNoise * days.reduce(0) { $0 + $1.pull * $1.pull } / (total * total)
    }

    // MARK: Fitting

    /// Newton's method.
    private func fit(from start: [Double], holdingRatio: Bool) -> [Double] {
        var parameters = start
        for _ in 0..<Self.mostSteps {
            let (gradient, curvature) = derivatives(at: expected(under: parameters))
            let step = curvature.solve(gradient, from: holdingRatio ? 1 : 0)
            let damping = 2 / max(2, step.lazy.map(abs).max() ?? 0)
            for index in parameters.indices { parameters[index] += step[index] * damping }
            let gain = zip(step, gradient).reduce(0) { $0 + $1.0 * $1.1 }
            let isSettled = gain < (amount.base + amount.candidate) * 1e-7 && abs(step[0]) < 1e-3
            if isSettled || abs(parameters[0]) > Self.largestLogRatio { break }
        }
        return parameters
    }

    /// Each unit's own amount, shared out among its rows.
    private func expected(under parameters: [Double]) -> [Double] {
        let factors = parameters.map(exp)
        var expected = rows.map { $0.use * factors[1 + $0.block] * ($0.isCandidate ? factors[0] : 1) }
        for unit in units {
            var totals = (amount: 0.0, weight: 0.0)
            for index in unit {
                totals.amount += rows[index].amount
                totals.weight += expected[index]
            }
            for index in unit { expected[index] *= totals.amount / totals.weight }
        }
        return expected
    }

    /// Of the likelihood, with the units' levels conditioned away.
    private func derivatives(at expected: [Double]) -> (gradient: [Double], curvature: SymmetricMatrix) {
        var gradient = [Double](repeating: 0, count: size)
        var curvature = SymmetricMatrix(size: size)
        var sums = [Double](repeating: 0, count: size)
        var touched: [Int] = []
        for unit in units {
            var total: Double = 0
            touched.removeAll(keepingCapacity: true)
            touched.append(0)
            for index in unit where expected[index] > 0 {
                let block = 1 + rows[index].block
                let distance = rows[index].amount - expected[index]
                if sums[block] == 0 { touched.append(block) }
                total += expected[index]
                sums[block] += expected[index]
                gradient[block] += distance
                guard rows[index].isCandidate else { continue }
                sums[0] += expected[index]
                gradient[0] += distance
                curvature[block, 0] += expected[index]
            }
            curvature.addMultinomial(sums, total: total, at: touched)
            for index in touched { sums[index] = 0 }
        }
        return (gradient, curvature)
    }

    /// A row bears on the ratio by as much of "it is the candidate's" as its unit and its block do not explain.
    private func evidence(under parameters: [Double]) -> Evidence {
        let expected = expected(under: parameters)
        let curvature = derivatives(at: expected).curvature
        let explained = curvature.solve((0..<size).map { curvature[$0, 0] }, from: 1)
        let bearing: (Row) -> Double = { ($0.isCandidate ? 1 : 0) - explained[1 + $0.block] }

        let zeros = [Double](repeating: 0, count: installCount)
        var evidence = Evidence(scores: zeros, information: zeros, days: Array(repeating: (0, 0, 0), count: dayCount))
        for unit in units {
            let mean = unit.reduce(0) { $0 + expected[$1] * bearing(rows[$1]) } / unit.reduce(0) { $0 + expected[$1] }
            for index in unit {
                let row = rows[index]
                let own = bearing(row) - mean
                let distance = row.amount - expected[index]
                evidence.scores[row.install] += own * distance
                evidence.information[row.install] += own * own * expected[index]
                if !row.isCandidate { evidence.baseInformation += own * own * expected[index] }
                evidence.squaredDistance += distance * distance
                evidence.days[row.day].amount += row.amount
                evidence.days[row.day].expected += expected[index]
                evidence.days[row.day].pull += own * expected[index]
            }
        }
        return evidence
    }
}
