/// The footprint over a stretch of any length, in a bounded number of points.
struct FootprintTrack {
    struct Point: Codable, Equatable {
        /// Seconds since the monitor started.
        var time: Double
        /// The least in the stretch up to the next point. Work in progress comes and goes, and a leak raises this floor.
        var bytes: UInt64
    }

    private static let pointLimit: Int = 96

    private(set) var points: [Point] = []
    private var step: Double = 1
    private let keepsAll: Bool

    /// When it is full, it grows coarser if it keeps all, and otherwise forgets its oldest point.
    init(keepsAll: Bool) {
        self.keepsAll = keepsAll
    }

    mutating func add(_ bytes: UInt64, at time: Double) {
        if let last = points.last, time - last.time < step {
            points[points.count - 1].bytes = min(last.bytes, bytes)
            return
        }
        if points.count == Self.pointLimit, keepsAll {
            points = stride(from: 0, to: points.count, by: 2).map {
                Point(time: points[$0].time, bytes: min(points[$0].bytes, points[$0 + 1].bytes))
            }
            step *= 2
        } else if points.count == Self.pointLimit {
            points.removeFirst()
        }
        points.append(Point(time: (time * 10).rounded(.down) / 10, bytes: bytes))
    }

    /// The first and last floor of the latest `count` points, if the floor rose in each sixth of them at a fair part of
    /// the mean rate. A single jump, or a cache that fills and levels off, is not steady.
    func steadyRise(overLast count: Int) -> (from: Point, to: Point)? {
        let parts = 6
        let size = min(count, points.count) / parts
        guard size > 0 else { return nil }
        let floors = (0..<parts).compactMap { part in
            points.suffix(size * (parts - part)).prefix(size).min { $0.bytes < $1.bytes }
        }
        let steps = zip(floors, floors.dropFirst()).map { Double($1.bytes) - Double($0.bytes) }
        let mean = steps.reduce(0, +) / Double(steps.count)
        return mean > 0 && steps.allSatisfy { $0 >= mean / 3 } ? (floors[0], floors[parts - 1]) : nil
    }
}
