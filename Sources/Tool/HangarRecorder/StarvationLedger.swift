import HangarModel

/// Decides which looks at a runnable thread count as waiting for a CPU, so that their share matches the scheduler's sum.
///
/// A look cannot see which it is: the recorder may itself have the thread's CPU at that moment.
struct StarvationLedger {
    /// The waiting that the scheduler has counted, and no look stands for yet.
    private var owed: Nanoseconds = 0

    mutating func add(starved: Nanoseconds) { owed += starved }

    /// The scheduler adds up a wait only when it ends, so a thread that has had no turn is taken as starved in advance.
    mutating func isStarved(for length: Nanoseconds, hadTurn: Bool) -> Bool {
        guard !hadTurn || owed * 2 >= length else { return false }
        owed -= length
        return true
    }
}
