import CHangarSystem

/// Ranks threads by the CPU time that they have used of late. A thread that works in bursts keeps its place between them.
struct BusiestThreads {
    /// The share of a thread's score that is left after one count. Ten counts leave a third.
    private static let memory: Double = 0.9

    /// Nil before the first count.
    private var threads: [HangarThread: (total: Double, score: Double)]?

    /// Takes each thread's CPU time since it began. Returns those that have used any of late, the busiest first.
    mutating func rank(_ totals: [HangarThread: Double]) -> [HangarThread] {
        guard let before = threads else {
            // The work of a whole life is the best guess for now, but may be long past, and so earns no score.
            threads = totals.mapValues { ($0, 0) }
            return Self.ranked(totals)
        }
        var after: [HangarThread: (total: Double, score: Double)] = [:]
        for (thread, total) in totals {
            let last = before[thread] ?? (total: 0, score: 0)
            after[thread] = (total, last.score * Self.memory + max(total - last.total, 0))
        }
        threads = after
        return Self.ranked(after.mapValues(\.score))
    }

    private static func ranked(_ scores: [HangarThread: Double]) -> [HangarThread] {
        scores.filter { $0.value > 0 }.sorted { $0.value > $1.value }.map(\.key)
    }
}
