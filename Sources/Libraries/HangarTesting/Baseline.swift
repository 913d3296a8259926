/// How long some code took when it was last found acceptable.
package struct Baseline: Codable, Equatable {
    /// How many rounds of runs a baseline is made from, and how many tries later code has to meet it.
    private static let rounds: Int = 3

    /// Seconds: the median of its runs, and their median distance from that.
    let median: Double
    let deviation: Double
    /// The CPU time of the reference work on the machine as it was then. A baseline may lack it.
    var reference: Double?

    /// The slowest that the median of later runs may be.
    func limit(tolerance: Double) -> Double { median * (1 + tolerance) + 2 * deviation }

    /// Nil as soon as a round is quick enough. Otherwise, the median of the best round.
    package func excess(tolerance: Double, runs: Int, timing: () throws -> Timing) rethrows -> Double? {
        var best: Double = .infinity
        for _ in 0..<Self.rounds {
            best = min(best, try (0..<max(runs, 1)).map { _ in try timing().seconds(atPaceOf: reference) }.median)
            if best <= limit(tolerance: tolerance) { return nil }
        }
        return best
    }
}

extension Baseline {
    package init(runs: Int, timing: () throws -> Timing) rethrows {
        // The first run fills caches.
        let timings = try (0...max(runs, 1) * Self.rounds).map { _ in try timing() }.dropFirst()
        let reference = timings.map(\.reference).median
        let times = timings.map { $0.seconds(atPaceOf: reference) }
        let median = times.median
        self.init(median: median, deviation: times.map { abs($0 - median) }.median, reference: reference)
    }
}

extension [Double] {
    fileprivate var median: Double { sorted()[count / 2] }
}
