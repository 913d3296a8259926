import CHangarSystem

/// Ranks threads by the CPU time that they have used of late.
///
/// A thread's score is the most that it used between two readings, and fades. So a thread that works in bursts keeps
/// its place between them, and still gives way at once to one that is as busy now.
struct BusiestThreads {
    /// The share of a score that is left after one reading. Ten readings leave a third.
    private static let decay: Double = 0.9

    /// Nil before the first reading.
    private var threads: [HangarThread: (total: Double, score: Double)]?

    /// Takes each thread's CPU time since it began, and returns the threads with the busiest first.
    /// Where scores do not tell them apart, as at the first reading, those totals do.
    mutating func rank(_ totals: [HangarThread: Double]) -> [HangarThread] {
        let before = threads ?? totals.mapValues { (total: $0, score: 0) }
        var after: [HangarThread: (total: Double, score: Double)] = [:]
        for (thread, total) in totals {
            let last = before[thread] ?? (total: 0, score: 0)
            after[thread] = (total, max(last.score * Self.decay, total - last.total))
        }
        threads = after
        return after.sorted { ($0.value.score, $0.value.total) > ($1.value.score, $1.value.total) }.map(\.key)
    }
}
