package enum Verdict: String, Sendable {
    case worse, better, same, inconclusive
}

/// Candidate over base, with its interval. Where the base is zero, `value` and `high` are infinite.
package struct Ratio: Equatable, Sendable {
    package let value: Double
    package let low: Double
    package let high: Double

    package func verdict(tolerance: Double) -> Verdict {
        if low > 1, value > 1 + tolerance { return .worse }
        if high < 1, value < 1 - tolerance { return .better }
        return low >= 1 - tolerance && high <= 1 + tolerance ? .same : .inconclusive
    }
}
