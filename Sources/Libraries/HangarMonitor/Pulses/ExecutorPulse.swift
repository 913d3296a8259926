import CHangarSystem

/// The pulse of whatever runs one job at a time: the main actor, a queue, an event loop or an actor.
final class ExecutorPulse: Pulse {
    /// A thread that has used more CPU than this since the last look is simply pinged, which costs less than a look at it.
    private static let lightUse: Double = 0.001

    let name: String
    private let pinger: Pinger
    private var heartbeat: Heartbeat
    private var idleSite = IdleSite()
    /// The thread's CPU time at the last look, and whether it was idle then.
    private var last: (thread: HangarThread, used: Double, wasIdle: Bool)?
    /// Whether the last look held its ping back. That is never done twice in a row.
    private var wasPutOff: Bool = false
    private var lastLook: Double
    /// The main queue's last job just after the ping, unless other work was waiting already.
    private var lonePing: UInt64?
    private var keepsWorkWaiting: Bool = false
    private var hasEverAnswered: Bool = false

    /// The first ping goes out at once, ahead of whatever the caller does next.
    init(name: String, pinger: Pinger, cadence: Cadence) {
        self.name = name
        self.pinger = pinger
        lastLook = uptime()
        heartbeat = Heartbeat(at: lastLook, interval: cadence.interval)
        ping()
    }

    var place: ReportFile.Place {
        let home = pinger.home
        if pinger.isMain { return .main }
        if home.actor != 0 { return .actor }
        return home.moves || home.queue != nil || home.thread == 0 ? .queue : .loop
    }

    var context: StallContext {
        let home = pinger.home
        return StallContext(
            keepsWorkWaiting: !pinger.isMain || keepsWorkWaiting, hasEverAnswered: hasEverAnswered,
            borrowsThread: home.isInPool && home.actor != 0)
    }

    func read(at now: Double, in process: ProcessView) -> Beat {
        defer { lastLook = now }
        var beat = Beat(closedAt: pinger.closedAt.map { min($0, now) })
        if let answer = pinger.takeAnswer(by: beat.closedAt ?? now) {
            idleSite.answered(after: answer - heartbeat.lastPing, at: now)
            beat.ended = heartbeat.answered(at: answer).map { ($0, context) }
            hasEverAnswered = true
        }
        let thread = ownThread
        let used = thread.map(hangar_thread_cpu_time)
        if beat.closedAt == nil, !pinger.isMain, let used, used < last?.used ?? 0 {
            // The loop's thread has ended, and its id may have passed to another.
            pinger.close()
            beat.closedAt = lastLook
        }
        if beat.closedAt == nil, heartbeat.isDue(at: now) { pingUnlessIdle(thread, used: used, at: now) }
        beat.waitingSince = heartbeat.start
        beat.isOverdue = heartbeat.isOverdue(at: now)
        if beat.isOverdue, pinger.isMain, !keepsWorkWaiting { keepsWorkWaiting = hasWorkWaiting }
        if beat.isOverdue, pinger.home.actor != 0 { process.claimed.formUnion(threads(in: process)) }
        return beat
    }

    /// The thread that last answered is given only if every answer came from it. Otherwise it would be a bystander.
    func threads(in process: ProcessView) -> [HangarThread] {
        let home = pinger.home
        if let queue = home.queue { return [hangar_thread_of_queue(queue)].filter { $0 != 0 } }
        if let ownThread { return [ownThread] }
        guard home.actor != 0 else { return [] }
        return process.threads.first { hangar_thread_actor($0) == home.actor }.map { [$0] } ?? []
    }

    func allowsSleep(until wakeUp: WakeUpSignal) -> Bool { heartbeat.start == nil && pinger.nudgeOnWaking(wakeUp) }

    /// The thread that runs the main queue now, or that has run every ping.
    private var ownThread: HangarThread? {
        let home = pinger.home
        let isBound = !home.moves && home.queue == nil
        guard pinger.isMain || isBound else { return nil }
        let thread = pinger.isMain ? hangar_thread_of_main_queue() : home.thread
        return thread == 0 ? nil : thread
    }

    private var hasWorkWaiting: Bool {
        guard let queue = hangar_queue_main() else { return hasEverAnswered }
        // A queue that is being served empties its list before it runs the jobs on it.
        return lonePing == nil || ![lonePing, 0].contains(hangar_queue_last_job(queue))
    }

    private func pingUnlessIdle(_ thread: HangarThread?, used: Double?, at now: Double) {
        if let runLoop = pinger.runLoop {
            heartbeat.answered(at: runLoop.isAsleep ? now : runLoop.wokeAt)
            if !runLoop.isAsleep { ping() }
            return
        }
        let isIdle: Bool
        if let thread, let used {
            wasPutOff = !wasPutOff && hasJustWoken(thread, used: used)
            guard !wasPutOff else { return }
            isIdle = isAtIdleSite(thread, used: used, at: now)
        } else if let queue = pinger.isMain ? hangar_queue_main() : pinger.home.queue {
            isIdle = hangar_thread_of_queue(queue) == 0 && hangar_queue_last_job(queue) == 0
        } else {
            isIdle = pinger.home.isInPool && !ConcurrencyRuntime.isPoolBusy
        }
        if isIdle { heartbeat.answered(at: now) } else { ping() }
    }

    /// A loop that has only just woken may be shutting down, and a ping would find it closed while its thread is not yet
    /// gone. If it is beginning to hang instead, that is no different from beginning just after this look.
    private func hasJustWoken(_ thread: HangarThread, used: Double) -> Bool {
        let use = used - (last?.used ?? 0)
        return !pinger.isMain && use > 0 && use < Self.lightUse && !hangar_thread_is_waiting(thread)
    }

    private func isAtIdleSite(_ thread: HangarThread, used: Double, at now: Double) -> Bool {
        let before = last?.thread == thread ? last : nil
        if let before, before.wasIdle, before.used == used, idleSite.isFresh(at: now) { return true }
        let site = used - (before?.used ?? 0) < Self.lightUse ? thread.waitSite : nil
        let isIdle = site.map { idleSite.isIdle(at: $0, now: now) } ?? false
        last = (thread, used, isIdle)
        if !isIdle {
            idleSite.willPing(site.map { IdleSite.Sighting(site: $0, blocks: hangar_thread_block_count(thread)) })
        }
        return isIdle
    }

    private func ping() {
        let queue = pinger.isMain ? hangar_queue_main() : nil
        let wasEmpty = queue.map(hangar_queue_last_job) == 0
        heartbeat.pinged(at: uptime())
        pinger.ping()
        lonePing = wasEmpty ? queue.map(hangar_queue_last_job) : nil
        keepsWorkWaiting = false
    }
}
