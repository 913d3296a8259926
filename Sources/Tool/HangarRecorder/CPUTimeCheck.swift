import HangarModel

/// Holds the running that the looks saw against the scheduler's own sum, which shows whether they fell at fair moments.
struct CPUTimeCheck {
    var seen: Nanoseconds = 0
    var measured: Nanoseconds = 0

    /// Nil where they agree as well as sampling can.
    var doubt: String? {
        let difference = abs(seen - measured)
        guard difference > 300_000_000, difference * 4 > max(seen, measured) else { return nil }
        return
            "the looks saw \(seen / 1_000_000) ms of running, but the threads ran for \(measured / 1_000_000) ms, so the shares are off. "
            + "Raise --rate, or keep Hangar and the program on different CPUs with taskset."
    }
}
