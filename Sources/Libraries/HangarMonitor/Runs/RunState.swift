import HangarLifecycle
import HangarPlatform

/// What a run keeps on disk about itself, so that the next start can tell how it ended. Later versions read it too.
struct RunState: Codable {
    /// A cgroup's count of processes killed for memory. `counter` tells a cgroup from a later one at the same path.
    struct Kills: Codable, Equatable {
        var counter: String
        var count: Int
    }

    let id: String
    let origin: ReportFile.Origin
    var hasEnded: Bool = false
    /// When this was written, in seconds since 1970.
    var date: Double = 0
    var isInBackground: Bool = false
    var openTasks: [String] = []
    var kills: Kills?
    /// The share of the memory limit in use, if that is past the warning level.
    var memoryShare: Double?
    /// How the footprint has grown, if it has.
    var growth: FootprintGrowth?
    var cpuTime: Double = 0
    /// The CPU time at which the kernel kills the process.
    var cpuTimeLimit: Double?
    /// How many summaries have been written, and what the next has so far.
    var summaries: Int = 0
    var summary: Summary?
    var unsettledHangs: [Range<Double>]?

    mutating func update(from summaryBuilder: SummaryBuilder, memory: MemoryWatch) {
        cpuTimeLimit = ResourceLimit.cpuSeconds.hard.map(Double.init)
        cpuTime = processCPUTime()
        date = Date().timeIntervalSince1970
        let lifecycle = summaryBuilder.lifecycle.state
        isInBackground = lifecycle.isInBackground
        openTasks = Set(lifecycle.tasks.values).sorted().prefix(20).map(\.shortened)
        summary = hasEnded ? nil : summaryBuilder.summary
        unsettledHangs = summaryBuilder.unsettledHangs
        kills = memory.kills
        memoryShare = memory.highShare
        growth = memory.growth
    }

    /// Near enough to reach the limit before the state is next looked at, which is once a second.
    static func isNear(_ cpuTimeLimit: Double?, used: Double) -> Bool {
        cpuTimeLimit.map { $0 - used <= 0.5 + Double(min(ProcessInfo.processInfo.activeProcessorCount, 4)) }
            ?? false
    }

    /// The summary of a run that could not write its own. `end` is when a signal ended it, and `hang` the longest that was
    /// going on, which covers the others.
    func lastSummary(endingAt end: Double?, hang: Range<Double>?) -> Summary {
        var summary = summary ?? Summary(date: date)
        // The state is written once a minute at least. Past that, the process was stopped or the clock set.
        let unwritten = min(max((end ?? date) - date, 0), 62)
        summary.addTime(unwritten, inBackground: isInBackground)
        guard let hang, !isInBackground else { return summary }
        let uncounted = (unsettledHangs ?? []).reduce(hang.length) { $0 - $1.clamped(to: hang).length }
        if uncounted >= Cadence.countedLength { summary.addHang(uncounted) }
        return summary
    }

    func hangID(_ number: Int) -> String { "\(id)-hang-\(number)" }

    /// The id of the report of how the run ended.
    var exitID: String { "\(id)-exit" }

    /// Its id is fixed by its number, so writing it a second time, after a kill, doubles nothing.
    func report(of summary: Summary) -> ReportFile {
        ReportFile(id: "\(id)-summary-\(summaries + 1)", date: summary.date, origin: origin, summary: summary)
    }
}
