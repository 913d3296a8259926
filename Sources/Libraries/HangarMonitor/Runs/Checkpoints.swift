/// Decides when the run's state on disk must be brought up to date.
struct Checkpoints {
    /// What the verdict on a kill depends on.
    struct Facts: Equatable {
        /// A kill of another process in the cgroup goes on record at once, or it could be taken for this run's.
        var kills: RunState.Kills?
        var isShortOfMemory: Bool = false
        var isNearCPULimit: Bool = false
    }

    private static let longestGap: Double = 60
    /// A program that has used fewer seconds of CPU since the last checkpoint is idle.
    private static let leastWork: Double = 0.01
    private static let leastGrowth: UInt64 = 16 << 20

    private let start: Double
    private var last: (time: Double, work: Double, facts: Facts)?
    private var footprint: UInt64 = 0

    init(start: Double) {
        self.start = start
    }

    /// `work` is the program's CPU time so far. If the answer is yes, the checkpoint counts as made.
    mutating func isDue(at now: Double, work: Double, _ facts: Facts) -> Bool {
        if let last, last.facts == facts, !facts.isNearCPULimit {
            // Often at first, so that a kill loses little of a short run's time.
            let gapAtWork = min(max((last.time - start) / 10, 1), Self.longestGap)
            let isIdle = work - last.work < Self.leastWork
            guard now - last.time >= (isIdle ? Self.longestGap : gapAtWork) else { return false }
        }
        last = (now, work, facts)
        return true
    }

    /// Whether the footprint has risen by a tenth since this last said so, which a kill for memory should have on record.
    mutating func hasGrown(to bytes: UInt64) -> Bool {
        guard bytes > footprint + max(footprint / 10, Self.leastGrowth) else {
            footprint = min(footprint, bytes * 2)
            return false
        }
        footprint = bytes
        return true
    }
}
