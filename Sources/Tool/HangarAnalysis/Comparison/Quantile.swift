import Foundation

/// Quantiles of the distributions behind the intervals. Each `tail` is under one half.
enum Quantile {
    /// The standard normal value with this much of the chance above it.
    static func normal(_ tail: Double) -> Double {
        solve(in: 0...40) { erfc($0 / 2.squareRoot()) / 2 < tail }
    }

    /// The value of Student's t with this much of the chance above it.
    static func student(_ tail: Double, degreesOfFreedom: Double) -> Double {
        guard degreesOfFreedom < 1e5 else { return normal(tail) }
        return (degreesOfFreedom / odds(2 * tail, degreesOfFreedom / 2, 0.5)).squareRoot()
    }

    /// x / (1 - x), for the x below which a beta distribution with these shapes has `tail` of its chance.
    static func odds(_ tail: Double, _ first: Double, _ second: Double) -> Double {
        // The continued fraction slows as both shapes grow, and by then the logarithm of the odds is normal.
        guard min(first, second) < 5000 else {
            return first / second * exp(-normal(tail) * (1 / first + 1 / second).squareRoot())
        }
        return exp(solve(in: -200...200) { beta(atLogOdds: $0, first, second) > tail })
    }

    /// The point at which `isPast` turns true.
    private static func solve(in range: ClosedRange<Double>, isPast: (Double) -> Bool) -> Double {
        var low: Double = range.lowerBound
        var high: Double = range.upperBound
        while high - low > 1e-10 {
            let middle: Double = (low + high) / 2
            if isPast(middle) { high = middle } else { low = middle }
        }
        return (low + high) / 2
    }

    /// The regularised incomplete beta function. Log odds keep both x and 1 - x precise.
    private static func beta(atLogOdds point: Double, _ first: Double, _ second: Double) -> Double {
        let logs: (x: Double, rest: Double) = (-log1p(exp(-point)), -log1p(exp(point)))
        let front: Double = exp(
            logGamma(first + second) - logGamma(first) - logGamma(second) + first * logs.x + second * logs.rest)
        return exp(logs.x) < (first + 1) / (first + second + 2)
            ? front * fraction(exp(logs.x), first, second) / first
            : 1 - front * fraction(exp(logs.rest), second, first) / second
    }

    private static func logGamma(_ value: Double) -> Double {
        var sign: Int32 = 0
        return lgamma_r(value, &sign)
    }

    /// The function's continued fraction, by Lentz's method.
    private static func fraction(_ x: Double, _ a: Double, _ b: Double) -> Double {
        func nonzero(_ value: Double) -> Double { abs(value) < 1e-300 ? 1e-300 : value }
        var upper: Double = 1
        var lower: Double = 1 / nonzero(1 - (a + b) * x / (a + 1))
        var result: Double = lower
        var index: Double = 2
        while index < 4000 {
            let m: Double = (index / 2).rounded(.down)
            let numerator: Double = index == 2 * m ? m * (b - m) : -(a + m) * (a + b + m)
            let term: Double = numerator * x / ((a + index - 1) * (a + index))
            lower = 1 / nonzero(1 + term * lower)
            upper = nonzero(1 + term / upper)
            result *= lower * upper
            if index != 2 * m, abs(lower * upper - 1) < 1e-13 { break }
            index += 1
        }
        return result
    }
}
