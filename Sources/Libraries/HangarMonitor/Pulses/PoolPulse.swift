import CHangarSystem

/// The pulse of the cooperative pool. It stalls while a new task gets no thread. It also finds the tasks that keep a
/// thread blocked, each of which gets a pulse of its own.
final class PoolPulse: Pulse {
    /// Each priority has a queue, and on Linux a number of threads, of its own.
    private struct PriorityLevel {
        let priority: TaskPriority
        let pinger: Pinger
        var heartbeat: Heartbeat
    }

    let name: String = "cooperative pool"
    let place: ReportFile.Place = .pool
    let context = StallContext()

    private(set) var blocked = BlockedTasks()
    /// The waits of tasks that the last look found to be over.
    private(set) var unblocked: [HangarThread: Range<Double>] = [:]
    private let cadence: Cadence
    private var levels: [PriorityLevel]
    private var lastLook: Double = uptime()
    /// When the last look took anything new to have happened.
    private var lastMoment: Double?
    /// The open stall lasts as long as any ping waits that began with it. Later pings make later stalls.
    private var start: Double?
    private var lastEnd: Double = -.infinity
    private var endedStarvation: Double = 0

    init(cadence: Cadence) {
        self.cadence = cadence
        // Background tasks are meant to wait.
        levels = [TaskPriority.high, .medium, .low].map { priority in
            PriorityLevel(
                priority: priority, pinger: Pinger { work in Task.detached(priority: priority) { work() } },
                heartbeat: Heartbeat(at: uptime(), interval: cadence.interval))
        }
    }

    /// The time so far in stalls that are long enough to be hangs.
    var starvedSeconds: Double { endedStarvation + lengthIfHang(lastLook - (start ?? lastLook)) }

    /// For the tasks that the last look was the first to find blocked.
    var newPulses: [BlockedTaskPulse] {
        blocked.starts.filter { $0.value == lastMoment }.map { BlockedTaskPulse(on: $0.key, since: $0.value, in: self) }
    }

    func read(at now: Double, in process: ProcessView) -> Beat {
        let moment = now - min(now - lastLook, cadence.interval) / 2
        unblocked = blocked.look(sightings(in: process), moment: moment)
        lastMoment = moment
        lastLook = now
        let ended = levels.indices.compactMap { Self.step(&levels[$0], at: now) }
        let open = levels.compactMap(\.heartbeat.start)
        var beat = Beat()
        if let start, !open.contains(where: isPartOfOpenStall) {
            lastEnd = max(ended.filter { isPartOfOpenStall($0.lowerBound) }.map(\.upperBound).max() ?? now, start)
            beat.ended = (start..<lastEnd, context)
            endedStarvation += lengthIfHang(lastEnd - start)
            self.start = nil
        }
        if start == nil { start = open.min().map { max($0, lastEnd) } }
        beat.waitingSince = start
        beat.isOverdue = isOverdue
        return beat
    }

    func threads(in process: ProcessView) -> [HangarThread] {
        let starved = levels.filter { $0.heartbeat.isOverdue(at: lastLook) }
        let queues = starved.compactMap { ConcurrencyRuntime.queue(of: $0.priority) }.map {
            UInt64(UInt(bitPattern: $0))
        }
        guard !queues.isEmpty else { return Array(tasks(in: process).keys) }
        let serving = process.threads.map { (thread: $0, queue: hangar_thread_queue($0)) }
        let own = serving.filter { queues.contains($0.queue) }
        // The pool takes its threads from those of `DispatchQueue.global`, whose blocks may have them all.
        return (own.isEmpty ? serving.filter { hangar_queue_is_global($0.queue) } : own).map(\.thread)
    }

    /// It has no way to wake the watcher, and leaves that to the main run loop.
    func allowsSleep(until wakeUp: WakeUpSignal) -> Bool { !isOverdue }

    private var isOverdue: Bool { levels.contains { $0.heartbeat.isOverdue(at: lastLook) } }

    private func lengthIfHang(_ length: Double) -> Double { length >= cadence.shortestStall ? length : 0 }

    private func isPartOfOpenStall(_ waitStart: Double) -> Bool {
        start.map { waitStart <= $0 + cadence.interval / 4 } ?? false
    }

    private static func step(_ level: inout PriorityLevel, at now: Double) -> Range<Double>? {
        let ended = level.pinger.takeAnswer(by: now).flatMap { level.heartbeat.answered(at: $0) }
        guard level.heartbeat.isDue(at: now) else { return ended }
        if ConcurrencyRuntime.queue(of: level.priority).map(hangar_pool_is_busy) == false {
            level.heartbeat.answered(at: now)
        } else {
            level.heartbeat.pinged(at: uptime())
            level.pinger.ping()
        }
        return ended
    }

    private func sightings(in process: ProcessView) -> [HangarThread: BlockedTasks.Sighting] {
        var sightings: [HangarThread: BlockedTasks.Sighting] = [:]
        for (thread, task) in tasks(in: process)
        where !process.claimed.contains(thread) && !process.annotations.isExpectingWait(on: thread) {
            sightings[thread] = BlockedTasks.Sighting(
                task: hangar_task_id(task), isBlocked: hangar_thread_is_blocked(thread))
        }
        return sightings
    }

    /// The task that each of the pool's threads is running. Where queues cannot be read, any thread but the main one counts.
    private func tasks(in process: ProcessView) -> [HangarThread: UInt64] {
        guard ConcurrencyRuntime.isPoolBusy else { return [:] }
        let queues = ConcurrencyRuntime.poolQueues
        let main = hangar_thread_of_main_queue()
        var tasks: [HangarThread: UInt64] = [:]
        for thread in process.threads where thread != main {
            let task = hangar_thread_task(thread)
            if task != 0, queues.isEmpty || queues.contains(hangar_thread_queue(thread)) { tasks[thread] = task }
        }
        return tasks
    }
}
