import HangarPlatform

/// The metrics of a stretch of one run.
struct Summary: Codable {
    /// How often each duration occurred, by microseconds to three digits.
    struct Durations: Codable, Equatable {
        private(set) var microseconds: [Int: Int] = [:]

        var seconds: Double { microseconds.reduce(0) { $0 + Double($1.key) * Double($1.value) } / 1e6 }

        mutating func add(_ seconds: Double) {
            let exact = min(max(seconds, 0), 1e9) * 1e6
            let step = exact < 1000 ? 1 : pow(10, log10(exact).rounded(.down) - 2)
            microseconds[Int((exact / step).rounded() * step), default: 0] += 1
        }
    }

    /// Seconds that frames were late, and seconds of animation.
    struct Hitches: Codable, Equatable {
        var late: Double = 0
        var length: Double = 0

        static func += (total: inout Hitches, other: Hitches) {
            total = Hitches(late: total.late + other.late, length: total.length + other.length)
        }
    }

    struct Signpost: Codable {
        var count: Int = 0
        var durations: Durations?
        var hitches: Hitches?
        /// What their own threads used during the intervals that ended. It is unknown once one has changed its thread.
        var cpuTime: Double?
        var hasChangedThread: Bool?

        mutating func addDuration(_ seconds: Double) {
            if durations == nil { durations = Durations() }
            durations?.add(seconds)
        }
    }

    /// When the stretch began, in seconds since 1970.
    var date: Double
    var foregroundTime: Double = 0
    var backgroundTime: Double = 0
    var cpuTime: Double?
    var peakMemory: UInt64?
    /// The mean footprint on entering the background.
    var suspendedMemory: Double?
    var diskWrites: Int64?
    var launchTime: Double?
    var resumes: Durations?
    /// Nil while nothing is watched, which is not the same as no hangs.
    var hangs: Durations?
    /// The most executors that the hangs were counted on at one time.
    var watchedExecutors: Int?
    /// The footprint over the whole run so far.
    var footprint: [FootprintTrack.Point]?
    var hitches = Hitches()
    var scrollHitches = Hitches()
    var foregroundExits: [String: Int] = [:]
    var backgroundExits: [String: Int] = [:]
    /// By category, then name.
    var signposts: [String: [String: Signpost]] = [:]

    mutating func addTime(_ seconds: Double, inBackground: Bool) {
        if inBackground { backgroundTime += seconds } else { foregroundTime += seconds }
    }

    /// A hang that began in an earlier stretch counts only as far as this one has room, with some to spare for rounding.
    mutating func addHang(_ seconds: Double) {
        let room = (foregroundTime - (hangs?.seconds ?? 0)) * 0.994
        if room > 0 { hangs?.add(min(seconds, room)) }
    }

    mutating func addExit(_ reason: String, inBackground: Bool) {
        if inBackground { backgroundExits[reason, default: 0] += 1 } else { foregroundExits[reason, default: 0] += 1 }
    }

    /// Names made from data, such as ids, would grow without end. Past a limit, they share one entry.
    mutating func changeSignpost(category: String, name: String, _ change: (inout Signpost) -> Void) {
        let given = (category: category.shortened, name: name.shortened)
        let isKnown = signposts[given.category]?[given.name] != nil
        let isKept = isKnown || signposts.values.reduce(0) { $0 + $1.count } < 200
        let (category, name) = isKept ? given : ("Hangar", "Other signposts")
        change(&signposts[category, default: [:]][name, default: Signpost()])
    }
}
