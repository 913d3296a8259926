/// Decides whether a stall is no hang of the thing that was watched.
enum HangExemption {
    /// What the samples of a stall showed, in seconds.
    struct Seen {
        var length: Double
        var blocked: Double = 0
        /// Waiting as a thread does that has nothing more to do.
        var parked: Double = 0
        var isParkedNow: Bool = false
        var hasThread: Bool = true
    }

    /// A main thread that nobody needed for this long was parked on purpose, even if it comes back in the end.
    static let parkedForGoodAfter: Double = 30

    /// `wasAnswered` is false for a stall that goes on, or that the monitor's stop cut short.
    static func applies(to seen: Seen, _ context: StallContext, wasAnswered: Bool) -> Bool {
        if context.isReportedElsewhere || context.borrowsThread && !seen.hasThread { return true }
        guard !context.keepsWorkWaiting else { return false }
        let isMostlyParked = seen.parked > seen.length / 2
        if !wasAnswered, isMostlyParked || seen.isParkedNow { return true }
        // A server's main thread may also sleep in a loop.
        let isUnused = !context.hasEverAnswered && seen.blocked > seen.length * 0.9
        return seen.length >= parkedForGoodAfter && (isMostlyParked || isUnused)
    }
}
