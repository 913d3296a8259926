/// Works out from pings and their answers since when an executor has been unresponsive.
struct Heartbeat {
    private let interval: Double
    private var lastAnswer: Double
    private(set) var lastPing: Double = -.infinity
    /// When the stall began that an unanswered ping stands for.
    private(set) var start: Double?

    init(at now: Double, interval: Double) {
        self.interval = interval
        lastAnswer = now
    }

    func isDue(at now: Double) -> Bool { start == nil && now - lastPing >= interval * 0.75 }

    /// Whether the ping has waited long enough for sampling to be worth its cost.
    func isOverdue(at now: Double) -> Bool { start != nil && now - lastPing >= interval / 2 }

    mutating func pinged(at now: Double) {
        lastPing = now
        start = now - min(max(now - lastAnswer, 0), interval) / 2
    }

    /// Call it too when the executor is known to be responsive without a ping. Returns the stall that this ends.
    @discardableResult
    mutating func answered(at now: Double) -> Range<Double>? {
        lastAnswer = max(now, lastAnswer)
        return start.take().map { min($0, now)..<now }
    }
}
