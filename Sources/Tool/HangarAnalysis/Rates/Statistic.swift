import HangarModel

/// A metric over many payloads.
package struct Statistic: Equatable, Sendable {
    package let p50: Double
    package let p90: Double
    package let mean: Double
    /// Payloads or, for a histogram, the launches or hangs in them.
    package let count: UInt64

    init?(_ distribution: Distribution?, mean: Double? = nil) {
        guard let distribution, let values = distribution.percentiles([0.5, 0.9]) else { return nil }
        p50 = values[0]
        p90 = values[1]
        count = distribution.count
        self.mean = mean ?? distribution.mean
    }
}
