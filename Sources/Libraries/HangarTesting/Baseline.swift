/// How long some code took when it was last found acceptable.
package struct Baseline: Codable, Equatable {
    /// How many rounds of runs a baseline is made from, and how many tries later code has to meet it.
    private static let rounds: Int = 3

    /// A round goes on for up to so many more seconds, and runs, to meet the machine at the baseline's pace.
    private static let patience: (seconds: Double, runs: Int) = (2, 2000)
    /// The reference work's time may differ by this share at one pace.
    private static let likePace: Double = 0.15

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
            let timings = try round(of: max(runs, 1), timing: timing)
            best = min(best, timings.map { $0.seconds(atPaceOf: reference) }.median)
            if best <= limit(tolerance: tolerance) { return nil }
        }
        return best
    }

    /// A busy machine slows some code less than the reference work, and scaling would then hide a slowdown. So runs at the
    /// baseline's own pace are preferred.
    private func round(of runs: Int, timing: () throws -> Timing) rethrows -> [Timing] {
        var timings = try (0..<runs).map { _ in try timing() }
        guard let reference, reference > 0 else { return timings }
        let isAlike: (Timing) -> Bool = { abs($0.reference / reference - 1) <= Self.likePace }
        var alike = timings.count(where: isAlike)
        var spent: Double = 0
        while alike * 2 <= runs, spent < Self.patience.seconds, timings.count < runs + Self.patience.runs {
            let next = try timing()
            timings.append(next)
            alike += isAlike(next) ? 1 : 0
            spent += next.running + next.waiting + 2 * next.reference
        }
        return timings.nearest(runs, toPaceOf: reference)
    }
}

extension Baseline {
    package init(runs: Int, timing: () throws -> Timing) rethrows {
        // The first run fills caches.
        let timings = try (0...max(runs, 1) * Self.rounds).map { _ in try timing() }.dropFirst()
        // The quicker half of the machine's paces is the one that a later run is likeliest to meet again.
        let calm = Array(timings).nearest((timings.count + 1) / 2, toPaceOf: 0)
        let reference = calm.map(\.reference).median
        let times = calm.map { $0.seconds(atPaceOf: reference) }
        let median = times.median
        self.init(median: median, deviation: times.map { abs($0 - median) }.median, reference: reference)
    }
}

extension [Timing] {
    fileprivate func nearest(_ count: Int, toPaceOf reference: Double) -> [Timing] {
        Array(sorted { abs($0.reference - reference) < abs($1.reference - reference) }.prefix(count))
    }
}

extension [Double] {
    fileprivate var median: Double { sorted()[count / 2] }
}
