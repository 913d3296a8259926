/// How short a stall is caught, and how often the monitor must look to catch it. All are seconds.
struct Cadence {
    /// The hang rate counts stalls from this length, whatever is reported.
    static let countedLength: Double = 0.25
    private static let leastThreshold: Double = 0.01

    /// Stalls from this length are reported.
    let threshold: Double

    init(threshold: Double = Self.countedLength) {
        self.threshold = max(threshold, Self.leastThreshold)
    }

    /// Stalls from this length are reported, or counted, or both.
    var shortestStall: Double { min(threshold, Self.countedLength) }

    /// A stall is known to have begun between two looks, so its length is good to half of this: 33 ms by default.
    var interval: Double { shortestStall * 0.264 }

    var samplingInterval: Double { min(interval, 0.01) }
}
