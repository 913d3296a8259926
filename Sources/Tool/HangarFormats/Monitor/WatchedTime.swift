import HangarModel

/// Works out from a recording's `watching` rows how much of it was watched for hangs. With no such row, all of it was.
struct WatchedTime {
    enum Extent: Equatable {
        /// All of it, but for the moments that it takes to begin and end a watch.
        case whole
        case part(Nanoseconds)
        /// No hang could have been seen.
        case none
    }

    private static let shortestHang: Nanoseconds = 250_000_000
    private static let negligibleGap: Nanoseconds = 100_000_000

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
        let hadRoomForHang: Bool = end >= Self.shortestHang
        guard ended.total > 0, ended.longest >= Self.shortestHang || !hadRoomForHang else { return .none }
        return end - ended.total <= Self.negligibleGap ? .whole : .part(ended.total)
    }
}
