import Foundation

/// Decides which reports to send, in what order, and when.
struct Schedule: Codable, Equatable {
    /// After this many failures in a row, the fault is taken to be the collector's.
    private static let failureLimit: Int = 3

    private var backoff = Backoff()
    /// What `Retry-After` asked for.
    private var hold: Pause?
    /// Reports that failed back off on their own, so that they delay no others.
    private var suspects: [String: Backoff] = [:]
    private var failuresInARow: UInt8 = 0

    /// The time until anything may be sent, or nil if that is now.
    func wait(at now: Date, isUrgent: Bool) -> TimeInterval? {
        [hold, isUrgent ? nil : backoff.pause].compactMap { $0?.remaining(at: now) }.max()
    }

    /// The names to send: those that have failed least first, and among them the oldest.
    mutating func beginPass(over reports: [Outbox.Report], at now: Date, isUrgent: Bool) -> [String] {
        guard wait(at: now, isUrgent: isUrgent) == nil else { return [] }
        let names = Set<String>(reports.map(\.name))
        suspects = suspects.filter { names.contains($0.key) }
        failuresInARow = 0
        let due = reports.filter { isUrgent || suspects[$0.name]?.pause?.remaining(at: now) == nil }
        let ranked = due.map { (failures: suspects[$0.name]?.failures ?? 0, date: $0.date, name: $0.name) }
        return ranked.sorted { $0 < $1 }.map(\.name)
    }

    /// Returns whether the pass goes on.
    mutating func record(
        _ verdict: ReplyOutcome, for name: String, retryAfter: TimeInterval?, at now: Date, jitter: Double
    ) -> Bool {
        switch verdict {
        case .stored, .refused:
            backoff = Backoff()
            hold = nil
            suspects[name] = nil
            failuresInARow = 0
            return true
        case .failed:
            suspects[name, default: Backoff()].fail(at: now, jitter: jitter)
            failuresInARow += 1
            if failuresInARow < Self.failureLimit, retryAfter == nil { return true }
        case .unauthorized, .declined:
            // A firewall answers 403 to a body that it dislikes.
            suspects[name, default: Backoff()].fail(at: now, jitter: jitter)
        case .unavailable:
            break
        }
        backoff.fail(at: now, jitter: jitter, floor: retryAfter ?? 0)
        hold = retryAfter.flatMap { $0 > 0 ? Pause(start: now, length: $0) : nil }
        return false
    }
}
