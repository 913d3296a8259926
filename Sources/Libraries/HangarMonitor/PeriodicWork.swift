import CHangarSystem

/// What the watcher does beside looking for hangs. It wakes the report writer only when there is something to write.
struct PeriodicWork {
    /// Seconds of CPU. A program that has used less since the last look has done nothing to speak of.
    private static let leastWork: Double = 0.002

    /// Whether the program did nothing in the last second, so that it has no CPU use or memory to follow.
    private(set) var isQuiet: Bool = false
    private let summaryInterval: Double
    private let annotations: Annotations
    private let summaryBuilder: SummaryBuilder
    private let memory: MemoryWatch
    private let reportWriter: ReportWriter
    private let thread: HangarThread = hangar_thread_current()
    private var cpu: CPUWatch?
    private var checkpoints = Checkpoints(start: uptime())
    private var nextRound: Double = 0
    private var nextFootprint: Double = 0
    private var workAtRound: Double = 0

    init(
        _ configuration: Monitor.Configuration, annotations: Annotations, summaryBuilder: SummaryBuilder,
        memory: MemoryWatch, reportWriter: ReportWriter
    ) {
        self.annotations = annotations
        self.summaryBuilder = summaryBuilder
        self.memory = memory
        self.reportWriter = reportWriter
        summaryInterval = configuration.summaryInterval / .seconds(1)
        cpu = configuration.cpuLimit.map { CPUWatch(limit: $0, window: configuration.cpuWindow / .seconds(1)) }
    }

    /// No stall that is still open began before `earliestWait`. Returns whether it did the round that is due each second.
    mutating func step(at now: Double, earliestWait: Double) -> Bool {
        if let event = cpu?.step(at: now) { reportWriter.save(event) }
        // Memory can fill in less than a second, and a label may be set for less.
        if now >= nextRound || !isQuiet && now >= nextFootprint {
            nextFootprint = now + 0.1
            if let event = memory.follow(at: now, labels: annotations.allLabels) { reportWriter.save(event) }
            if checkpoints.hasGrown(to: memory.footprint) { reportWriter.checkpoint() }
        }
        guard now >= nextRound else { return false }
        nextRound = now + 1
        annotations.forgetWaits(endedBefore: earliestWait)
        summaryBuilder.settleHangs(endedBefore: earliestWait)
        summaryBuilder.noteFootprint(memory.footprint)
        memory.checkLimit()
        let used = processCPUTime()
        let work = used - hangar_thread_cpu_time(thread)
        isQuiet = work - workAtRound < Self.leastWork
        workAtRound = work
        let facts = Checkpoints.Facts(
            kills: memory.kills, isShortOfMemory: memory.highShare != nil,
            isNearCPULimit: RunState.isNear(ResourceLimit.cpuSeconds.hard.map(Double.init), used: used))
        if summaryBuilder.age >= summaryInterval {
            reportWriter.summarize()
        } else if checkpoints.isDue(at: now, work: work, facts) {
            reportWriter.checkpoint()
        }
        return true
    }
}
