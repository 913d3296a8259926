/// The requests admitted within the last `length`. Not a token bucket: a full bucket plus its refill admits twice the
/// limit in one window.
struct SlidingWindow {
    let limit: Int
    let length: Duration
    /// When each of the last `limit` requests was admitted, as a ring.
    private var times: [Duration] = []
    private var admitted: Int = 0

    init(limit: Int, length: Duration) {
        self.limit = limit
        self.length = length
    }

    /// When `count` more requests will fit, or nil if no earlier one is in their way. `count` must be within the limit.
    func opening(for count: Int) -> Duration? {
        let displaced = admitted - (limit - count) - 1
        return count == 0 || displaced < 0 ? nil : times[displaced % limit] + length
    }

    mutating func admit(_ count: Int, at now: Duration) -> Bool {
        guard count <= limit, opening(for: count) ?? now <= now else { return false }
        for _ in 0..<count {
            if admitted < limit { times.append(now) } else { times[admitted % limit] = now }
            admitted += 1
        }
        return true
    }
}
