import HangarModel

/// Works out from a recording's `watching` rows how much of it was watched for hangs. With no such row, all of it was.
struct WatchedTime {
    enum Extent: Equatable {
        /// No hang could have fitted into the time that went unwatched.
        case whole
        case part(Nanoseconds)
        /// No hang could have been seen.
        case none
    }

    private static let shortestHang: Nanoseconds = 250_000_000

    /// Nil until the first row, whose state holds from the recording's start.
    private var isWatching: Bool?
    private var since: Nanoseconds = 0
    private var total: Nanoseconds = 0
    private var longest: Nanoseconds = 0

    mutating func note(isWatching isWatchingNow: Bool, at time: Nanoseconds) {
        guard let wasWatching = isWatching, wasWatching != isWatchingNow else {
            isWatching = isWatchingNow
            return
        }
        let stretch: Nanoseconds = max(time - since, 0)
        if wasWatching {
            total += stretch
            longest = max(longest, stretch)
        }
        isWatching = isWatchingNow
        since += stretch
    }

    func extent(until end: Nanoseconds) -> Extent {
        guard isWatching != nil else { return .whole }
        var ended = self
        ended.note(isWatching: false, at: end)
        guard ended.total > 0 else { return .none }
        guard end - ended.total >= Self.shortestHang else { return .whole }
        return ended.longest < Self.shortestHang ? .none : .part(ended.total)
    }
}
