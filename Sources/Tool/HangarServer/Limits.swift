/// What a collector will put up with. Sizes are bytes.
package struct Limits: Sendable {
    package var upload: Int = 16 << 20
    package var connections: Int = 512
    package var uploadsPerSecond: Int = 10_000
    package var timeout: Duration = .seconds(30)

    var unpacked: Int { upload * 4 }
    /// All the bodies that are on their way in.
    var buffered: Int { max(upload * 4, 64 << 20) }
    let symbols: Int = 4 << 30

    package init() {}
}

/// A token bucket that holds a second's worth.
struct RateLimit {
    private let perSecond: Double
    private var allowance: Double
    private var last: ContinuousClock.Instant

    init(perSecond: Int, at now: ContinuousClock.Instant) {
        (self.perSecond, allowance, last) = (Double(perSecond), Double(perSecond), now)
    }

    mutating func admits(at now: ContinuousClock.Instant) -> Bool {
        allowance = min(perSecond, allowance + (now - last) / .seconds(1) * perSecond)
        last = now
        guard allowance >= 1 else { return false }
        allowance -= 1
        return true
    }
}
