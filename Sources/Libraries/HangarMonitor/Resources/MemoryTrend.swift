/// Works out from readings of the footprint how it has grown, under which labels, and whether that is steady.
struct MemoryTrend {
    private static let leastRise: UInt64 = 16 << 20
    /// Growth that threatens no limit is reported only once it has lasted this many seconds.
    private static let patience: Double = 600
    private static let reportLimit: Int = 5
    private static let labelLimit: Int = 200

    private(set) var footprint: UInt64 = 0
    private(set) var track = FootprintTrack(keepsAll: true)
    private var recent = FootprintTrack(keepsAll: false)
    private let start: Double
    private var age: Double = 0
    private var lastLabels: Set<String> = []
    private var growthByLabel: [String: Int64] = [:]
    private var reports: Int = 0
    private var reportedFootprint: UInt64 = 0

    init(start: Double) {
        self.start = start
    }

    /// From the last time that it was near its lowest. Nil if that is little.
    var growth: FootprintGrowth? {
        guard let lowest = track.points.map(\.bytes).min(), footprint > lowest + Self.leastRise,
            let low = track.points.last(where: { $0.bytes <= lowest + (footprint - lowest) / 20 })
        else { return nil }
        return FootprintGrowth(
            from: low.bytes, to: footprint, seconds: age - low.time, labels: labels(of: footprint - low.bytes))
    }

    /// `room` is what is left under the limit, if there is one. Returns steady growth when it is first seen, and again
    /// each time that the footprint has risen by half.
    mutating func add(_ bytes: UInt64, at now: Double, labels: Set<String>, room: UInt64?) -> FootprintGrowth? {
        // A change between two readings may have come from a label of either.
        if footprint > 0 { note(Int64(clamping: bytes) - Int64(clamping: footprint), under: labels.union(lastLabels)) }
        lastLabels = labels
        footprint = bytes
        age = now - start
        let lastPoint = recent.points.last?.time
        track.add(bytes, at: age)
        recent.add(bytes, at: age)
        guard recent.points.last?.time != lastPoint, reports < Self.reportLimit,
            bytes > reportedFootprint + reportedFootprint / 2,
            let steady = steadyGrowth(room: room)
        else { return nil }
        reports += 1
        reportedFootprint = bytes
        return steady
    }

    private func steadyGrowth(room: UInt64?) -> FootprintGrowth? {
        // The first half of a run is left out, in which caches fill.
        let rises = [track.steadyRise(overLast: track.points.count / 2)] + [96, 24, 6].map(recent.steadyRise)
        for case (let from, let to)? in rises where to.bytes - from.bytes >= max(Self.leastRise, from.bytes / 10) {
            let rise = to.bytes - from.bytes
            let seconds = to.time - from.time
            let left = room.map { Double($0) / Double(rise) * seconds }
            // A short rise foretells only the near future.
            guard seconds >= Self.patience || left ?? .infinity <= seconds * 4 else { continue }
            return FootprintGrowth(
                from: from.bytes, to: to.bytes, seconds: seconds, labels: labels(of: rise), secondsLeft: left)
        }
        return nil
    }

    private mutating func note(_ change: Int64, under labels: Set<String>) {
        guard change != 0 else { return }
        for label in labels { growthByLabel[label, default: 0] += change }
        guard growthByLabel.count > Self.labelLimit else { return }
        let largest = growthByLabel.sorted { $0.value > $1.value }.prefix(Self.labelLimit / 2)
        growthByLabel = Dictionary(uniqueKeysWithValues: largest.map { ($0.key, $0.value) })
    }

    /// Those that account for a tenth of a rise or more.
    private func labels(of rise: UInt64) -> [FootprintGrowth.Label] {
        growthByLabel.filter { $0.value > rise / 10 }.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.prefix(5)
            .map { FootprintGrowth.Label(label: $0.key, bytes: UInt64($0.value)) }
    }
}
