/// When to look for findings: at the start, every hour, soon after a burst of crashes or a mark, and a few minutes after any upload.
struct AlertSchedule {
    /// What the collector has taken in since it started.
    struct Arrivals: Equatable {
        var changes: Int = 0
        var crashes: Int = 0
        var marks: Int = 0
    }

    private static let longestWait: Duration = .seconds(3600)
    private static let waitAfterUploads: Duration = .seconds(300)
    private static let waitAfterBurst: Duration = .seconds(3)
    private static let waitAfterFailure: Duration = .seconds(30)
    private static let crashesInBurst: Int = 5
    /// A large fleet is always crashing somewhere, so looks are spaced to take about a tenth of the time at most.
    private static let restAfterLook: Int = 10

    private var last: (end: Duration, length: Duration, arrivals: Arrivals, hasFailed: Bool)?

    func isDue(at now: Duration, after arrivals: Arrivals) -> Bool {
        guard let last else { return true }
        var wait = arrivals == last.arrivals ? Self.longestWait : Self.waitAfterUploads
        if last.hasFailed { wait = Self.waitAfterFailure }
        if arrivals.crashes - last.arrivals.crashes >= Self.crashesInBurst || arrivals.marks > last.arrivals.marks {
            wait = Self.waitAfterBurst
        }
        return now - last.end >= min(Self.longestWait, max(wait, last.length * Self.restAfterLook))
    }

    /// `arrivals` are as they were when the look began.
    mutating func noteLook(from start: Duration, to end: Duration, after arrivals: Arrivals, hasFailed: Bool) {
        last = (end, end - start, arrivals, hasFailed)
    }

    /// How long to wait before calling a receiver again, after this many failures in a row.
    static func backoff(afterFailures failures: Int) -> Duration { .seconds(min(900, 1 << min(failures, 10))) }
}
