import CHangarSystem

/// The pulse of the cooperative pool. It stalls while a new task gets no thread, or while one task keeps a thread blocked.
final class PoolPulse: Pulse {
    /// Each priority has a queue, and on Linux a number of threads, of its own.
    private struct Lane {
        let priority: TaskPriority
        let pinger: Pinger
        var heartbeat: Heartbeat
    }

    let name: String = "cooperative pool"
    let place: ReportFile.Place = .pool
    let standing: Standing = Standing()

    private let interval: Double
    private var lanes: [Lane]
    private var blocked: BlockedTasks = BlockedTasks()
    private var lastLook: Double = uptime()
    /// The open stall lasts as long as any wait does that began with it. Later waits make later stalls.
    private var start: Double?
    private var lastEnd: Double = -.infinity

    init(cadence: Cadence) {
        interval = cadence.interval
        // Background tasks are meant to wait.
        lanes = [TaskPriority.high, .medium, .low].map { priority in
            Lane(
                priority: priority, pinger: Pinger { work in Task.detached(priority: priority) { work() } },
                heartbeat: Heartbeat(at: uptime(), interval: cadence.interval))
        }
    }

    func read(at now: Double, in process: ProcessView) -> Beat {
        var ended = blocked.look(sightings(in: process), moment: now - min(now - lastLook, interval) / 2)
        lastLook = now
        for index in lanes.indices {
            if let wait = Self.step(&lanes[index], at: now) { ended.append(wait) }
        }
        let open = lanes.compactMap(\.heartbeat.start) + blocked.starts.values
        var beat = Beat()
        if let start, !open.contains(where: belongs) {
            lastEnd = max(ended.filter { belongs($0.lowerBound) }.map(\.upperBound).max() ?? now, start)
            beat.ended = start..<lastEnd
            self.start = nil
        }
        if start == nil { start = open.min().map { max($0, lastEnd) } }
        beat.waitingSince = start
        beat.isOverdue = start.map { now - $0 > interval * 0.75 } ?? false
        return beat
    }

    func threads(in process: ProcessView) -> [HangarThread] {
        let starved = lanes.filter { $0.heartbeat.isOverdue(at: lastLook) }
        guard !starved.isEmpty else { return blocked.starts.filter { belongs($0.value) }.map(\.key) }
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
    func allowsSleep(until bell: Bell) -> Bool { start.map { lastLook - $0 <= interval * 0.75 } ?? true }

    private func belongs(_ waitStart: Double) -> Bool { start.map { waitStart <= $0 + interval / 4 } ?? false }

    private static func step(_ lane: inout Lane, at now: Double) -> Range<Double>? {
        let ended = lane.pinger.takeAnswer(by: now).flatMap { lane.heartbeat.answered(at: $0) }
        guard lane.heartbeat.isDue(at: now) else { return ended }
        if ConcurrencyRuntime.queue(of: lane.priority).map(hangar_pool_is_busy) == false {
            lane.heartbeat.answered(at: now)
        } else {
            lane.heartbeat.pinged(at: uptime())
            lane.pinger.ping()
        }
        return ended
    }

    private func sightings(in process: ProcessView) -> [HangarThread: BlockedTasks.Sighting] {
        var sightings: [HangarThread: BlockedTasks.Sighting] = [:]
        for (thread, task) in tasks(in: process)
        where !process.claimed.contains(thread) && !process.notes.isExpectingWait(on: thread) {
            sightings[thread] = BlockedTasks.Sighting(task: task, isBlocked: hangar_thread_is_blocked(thread))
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
