import CHangarSystem

/// Finds the stretches in which the whole process was stopped, from how late the watcher wakes. Make it on that thread.
struct PauseFinder {
    /// Lateness up to this is the timer's own.
    private static let slack: Double = 0.03

    private let thread: HangarThread = hangar_thread_current()
    private var lastWake: Double = uptime()
    /// The time that the watcher has run or waited for a CPU. Being late for that reason is no sign of a stop.
    private var ownTime: Double = 0

    /// `seconds` is how late the watcher is. The pause began at some time during its rest, so `stretch` takes in half of
    /// that too. The time that a crash reporter takes also counts as a pause.
    mutating func find(at now: Double, afterResting rest: Double) -> (seconds: Double, stretch: Range<Double>)? {
        defer { lastWake = now }
        if hangar_crash_is_under_way() { return (now - lastWake, lastWake..<now) }
        let late = now - lastWake - rest
        guard late > Self.slack else { return nil }
        let seconds = late - forgetOwnTime()
        guard seconds > Self.slack else { return nil }
        return (seconds, max(lastWake, now - seconds - rest / 2)..<now)
    }

    /// Returns the watcher's own time since the last call.
    @discardableResult
    mutating func forgetOwnTime() -> Double {
        let total = HangarThreadTimes(of: thread).map { $0.running + max($0.starved, 0) } ?? ownTime
        defer { ownTime = total }
        return total - ownTime
    }
}

/// The stretches in which the whole process was stopped, which are part of no stall.
struct Pauses {
    private var stretches: [Range<Double>] = []

    mutating func add(_ stretch: Range<Double>) { stretches.append(stretch) }

    mutating func forget(before moment: Double) { stretches.removeAll { $0.upperBound <= moment } }

    /// What is left of a span without them.
    func length(of span: Range<Double>) -> Double { stretches.reduce(span.length) { $0 - $1.clamped(to: span).length } }
}
