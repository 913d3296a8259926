import Foundation

/// A wait by the calendar, since it has to outlast the process.
struct Pause: Codable, Equatable {
    let start: Date
    let length: TimeInterval

    /// Nil once it is over. A clock that is set well back ends it, where it would otherwise prolong it without limit.
    func remaining(at now: Date) -> TimeInterval? {
        let elapsed = now.timeIntervalSince(start)
        return elapsed > -60 && elapsed < length ? length - elapsed : nil
    }
}

/// A wait that doubles with each failure.
struct Backoff: Codable, Equatable {
    static let first: TimeInterval = 30
    static let limit: TimeInterval = 3_600

    private(set) var failures: UInt16 = 0
    private(set) var pause: Pause?

    /// `jitter`, from 0 to 1, spreads out a fleet that failed together. It adds to `floor`, which they were all given.
    mutating func fail(at now: Date, jitter: Double, floor: TimeInterval = 0) {
        let half = min(Self.first * pow(2, Double(failures)), Self.limit) / 2
        pause = Pause(start: now, length: max(half, floor) + half * jitter)
        if failures < .max { failures += 1 }
    }
}
