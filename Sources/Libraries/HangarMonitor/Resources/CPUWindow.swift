/// The process's use of the CPU over a sliding window, and what the monitor should do about it. All are seconds.
struct CPUWindow {
    enum Decision: Equatable {
        case rest
        /// Sampling begins well before the limit, since by then the work that used the time may be over.
        case sample
        case report(Excess)
    }

    /// A use of the CPU that passed the limit.
    struct Excess: Equatable {
        let used: Double
        let stretch: Double
    }

    /// How many further counts a report waits for its first stack. Some programs allow none, so the wait must end.
    private static let countsToWait: Int = 10

    let length: Double
    private let budget: Double
    private var counts: [(time: Double, used: Double)] = []
    private var waiting: (excess: Excess, counts: Int)?

    /// `limit` is a share of one core.
    init(limit: Double, length: Double) {
        self.length = max(length, 0.5)
        budget = limit * self.length
    }

    func isDue(at now: Double) -> Bool { now - (counts.last?.time ?? -.infinity) >= min(length / 20, 1) }

    /// Takes the process's CPU time so far, and the time of the latest stack that has been caught.
    mutating func count(_ total: Double, at now: Double, latestStack: Double?) -> (start: Double, decision: Decision) {
        counts.append((now, total))
        counts.removeAll { $0.time < now - length }
        let start = counts[0].time
        let used = total - counts[0].used
        if used > budget {
            waiting = (Excess(used: used, stretch: now - start), waiting?.counts ?? 0)
        }
        guard let (excess, waited) = waiting else { return (start, used >= budget / 4 ? .sample : .rest) }
        let hasStack = latestStack ?? start > start
        guard hasStack || waited >= Self.countsToWait else {
            waiting = (excess, waited + 1)
            return (start, .sample)
        }
        counts = []
        waiting = nil
        return (start, .report(excess))
    }
}
