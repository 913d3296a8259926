import CHangarSystem

/// Follows the tasks that keep a thread of the pool blocked from one look to the next.
struct BlockedTasks {
    struct Sighting {
        /// The runtime's id for the task.
        let task: UInt32
        let isBlocked: Bool
    }

    private struct Streak {
        let task: UInt32
        let start: Double
        /// Set by a look that found the task running. A task that reads a file in pieces does so between two waits.
        var lapsedAt: Double?
    }

    private var streaks: [HangarThread: Streak] = [:]

    /// Since when each thread has been blocked.
    var starts: [HangarThread: Double] { streaks.mapValues(\.start) }

    /// `moment` is the best guess for when anything new happened: halfway since the look before. Returns what has ended.
    mutating func look(_ sightings: [HangarThread: Sighting], moment: Double) -> [HangarThread: Range<Double>] {
        var ended: [HangarThread: Range<Double>] = [:]
        for (thread, streak) in streaks {
            let seen = sightings[thread].flatMap { $0.task == streak.task ? $0 : nil }
            if let seen, seen.isBlocked || streak.lapsedAt == nil {
                streaks[thread]?.lapsedAt = seen.isBlocked ? nil : moment
            } else {
                ended[thread] = streak.start..<max(streak.lapsedAt ?? moment, streak.start)
                streaks[thread] = nil
            }
        }
        for (thread, seen) in sightings where seen.isBlocked && streaks[thread] == nil {
            streaks[thread] = Streak(task: seen.task, start: moment)
        }
        return ended
    }
}
