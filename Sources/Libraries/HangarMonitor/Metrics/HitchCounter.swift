/// Finds the frames that came late.
struct HitchCounter {
    private(set) var totals = Summary.Hitches()
    private(set) var hitches: Int = 0
    private var last: (time: Double, interval: Double)?

    /// The next frame is not held against the last.
    mutating func restart() { last = nil }

    /// `interval` is how long after this frame the next is due, which may change from frame to frame. Returns what the
    /// frame adds to the totals.
    @discardableResult
    mutating func add(frameAt time: Double, interval: Double) -> Summary.Hitches? {
        guard abs(time) < 1e15, interval.isFinite, interval > 0, time != last?.time else { return nil }
        defer { last = (time, interval) }
        // A clock that was set back begins anew.
        guard let last, time > last.time else { return nil }
        // When the rate changes, the frame in between may come at either. Less than half a refresh is a timer's jitter.
        let late = time - last.time - max(last.interval, interval)
        let isHitch = late > min(last.interval, interval) / 2
        let added = Summary.Hitches(late: isHitch ? late : 0, length: time - last.time)
        totals += added
        if isHitch { hitches += 1 }
        return added
    }
}
