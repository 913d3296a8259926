import CHangarSystem

/// Ranks threads by the CPU time that they have used of late.
///
/// A thread's score is its use since the last reading, or its fading mean if that is more. So a thread that works in
/// bursts keeps its place between them, unless another is busier now or has been busier on the whole.
struct BusiestThreads {
    private struct Use {
        let total: Double
        var latest: Double = 0
        var mean: Double = 0

        var score: Double { max(latest, mean) }
    }

    /// The share of the mean that is left after one reading. Ten readings leave a third.
    private static let decay: Double = 0.9

    /// Nil before the first reading.
    private var threads: [HangarThread: Use]?

    /// Takes each thread's CPU time since it began, and returns the threads with the busiest first.
    /// Where scores do not tell them apart, as at the first reading, those totals do.
    mutating func rank(_ totals: [HangarThread: Double]) -> [HangarThread] {
        let before = threads ?? totals.mapValues { Use(total: $0) }
        var after: [HangarThread: Use] = [:]
        for (thread, total) in totals {
            let last = before[thread] ?? Use(total: 0)
            let latest = max(total - last.total, 0)
            after[thread] = Use(total: total, latest: latest, mean: last.mean * Self.decay + latest * (1 - Self.decay))
        }
        threads = after
        return after.sorted { ($0.value.score, $0.value.total) > ($1.value.score, $1.value.total) }.map(\.key)
    }
}
