import CHangarSystem
import HangarPlatform

/// The monitor's thread. It never touches the disk, so that if it is late, the process was stopped or the machine busy.
final class Watcher: Sendable {
    private struct Inbox {
        var detectors: [HangDetector] = []
        var named: [(name: String, pinger: Pinger)] = []
        /// This monitor's own. Another monitor's recording must not be told that nothing is watched.
        var recording: RecordingSession?
        var stoppedAt: Double?
        /// When the watcher last woke, and when it last found that the process had been stopped for long.
        var lastWake: Double = .infinity
        var lastLongPause: Double = -.infinity

        /// The inbox's lock keeps these rows in order.
        func record(isWatching: Bool, at time: Double) {
            recording?.addWhileRunning(.watching(isWatching, time: time))
        }

        func recordEndIfAllClosed() {
            guard named.allSatisfy({ $0.pinger.closedAt != nil }) else { return }
            guard let end = named.compactMap(\.pinger.closedAt).max() else { return }
            record(isWatching: false, at: end)
        }
    }

    private static let longPause: Double = 0.25
    /// While the main run loop sleeps, the watcher wakes only to see whether a summary is due.
    private static let longSleep: Double = 3600

    private let configuration: Monitor.Configuration
    private let cadence: Cadence
    private let annotations: Annotations
    private let summaryBuilder: SummaryBuilder
    private let memory: MemoryWatch
    private let reportWriter: ReportWriter
    private let inbox = Locked<Inbox>(Inbox())
    private let wakeUp = WakeUpSignal()
    private let finished = DispatchGroup()
    /// Its own queue gets a thread even while the pool has none.
    private let handlers = DispatchQueue(label: "hangar.handlers")

    init(
        configuration: Monitor.Configuration, annotations: Annotations, summaryBuilder: SummaryBuilder,
        memory: MemoryWatch, reportWriter: ReportWriter
    ) {
        self.configuration = configuration
        self.annotations = annotations
        self.summaryBuilder = summaryBuilder
        self.memory = memory
        self.reportWriter = reportWriter
        cadence = Cadence(threshold: configuration.hangThreshold / .seconds(1))
    }

    /// Tells a recording that has just started whether anything is being watched, now and whenever that changes.
    func recordWatching(in recording: RecordingSession) {
        // The main actor's and the pool's watches last as long as the monitor, so with either there is nothing to tell.
        guard !configuration.watchesMainActor, !configuration.watchesCooperativePool else { return }
        inbox.with { inbox in
            inbox.recording = recording
            inbox.record(isWatching: inbox.named.contains { $0.pinger.closedAt == nil }, at: uptime())
        }
    }

    func watchMainActor() -> Pinger {
        let pinger = Pinger.ofMainQueue()
        add(HangDetector(ExecutorPulse(name: "main", pinger: pinger, cadence: cadence), cadence: cadence))
        return pinger
    }

    func watchPool() {
        let pulse = PoolPulse(cadence: cadence)
        add(HangDetector(pulse, cadence: cadence, countsInRate: Host.current.countsPoolInHangRate))
    }

    /// Nil once the monitor has stopped.
    func watch(_ name: String, schedule: @escaping Pinger.Schedule) -> Pinger? {
        guard inbox.with({ $0.stoppedAt == nil }) else { return nil }
        let pinger = Pinger(
            onFirstAnswer: { [annotations] in if !$0.moves, $0.queue == nil { annotations.addLoop(on: $0.thread) } },
            schedule: schedule)
        inbox.with { inbox in
            inbox.recordEndIfAllClosed()
            inbox.named.append((name, pinger))
            inbox.record(isWatching: true, at: uptime())
        }
        add(HangDetector(ExecutorPulse(name: name.shortened, pinger: pinger, cadence: cadence), cadence: cadence))
        return pinger
    }

    func stopWatching(_ name: String) {
        for watch in inbox.with({ $0.named }) where watch.name == name { watch.pinger.closeAndWait() }
    }

    /// The caller may be running again before the watcher is, so a watcher that is long overdue counts too.
    func wasProcessStopped(since moment: Double) -> Bool {
        inbox.with { $0.lastLongPause > moment || $0.stoppedAt == nil && uptime() - $0.lastWake > Self.longPause }
    }

    func start() {
        if !OwnThread.start(named: "hangar.monitor", in: finished, { [self] in run() }) {
            reportWriter.report(ReportFolder.Failure("start", "its thread", code: EAGAIN))
        }
    }

    func stop(by deadline: DispatchTime) {
        let named = inbox.with { inbox in
            inbox.stoppedAt = uptime()
            return inbox.named
        }
        for watch in named { watch.pinger.close() }
        wakeUp.signalForGood()
        _ = finished.wait(timeout: deadline)
    }

    private func add(_ detector: HangDetector) {
        if detector.countsInRate { summaryBuilder.noteWatches(1) }
        inbox.with { $0.detectors.append(detector) }
        wakeUp.signal()
    }

    private func run() {
        var detectors: [HangDetector] = []
        var periodicWork = PeriodicWork(
            configuration, annotations: annotations, summaryBuilder: summaryBuilder, memory: memory,
            reportWriter: reportWriter)
        var pauseFinder = PauseFinder()
        let process = ProcessView(annotations: annotations)
        var lastHangNumber = 0
        while true {
            let rest = rest(for: detectors, isQuiet: periodicWork.isQuiet)
            wakeUp.wait(rest)
            let now = uptime()
            let pause = pauseFinder.find(at: now, afterResting: rest)
            let arrived = takeInbox(at: now, wasStoppedForLong: (pause?.seconds ?? 0) > Self.longPause)
            // The pool comes last, so that the others can claim their threads first.
            for detector in arrived.detectors {
                detectors.insert(detector, at: detector.pulse.place == .pool ? detectors.count : 0)
            }
            if let pause {
                for index in detectors.indices { detectors[index].paused(pause.stretch) }
                summaryBuilder.discount(pause.seconds)
            }
            process.beginLook(at: now)
            let look = HangDetector.Look(
                now: now, process: process, isInBackground: summaryBuilder.lifecycle.state.isInBackground,
                stoppedAt: arrived.stoppedAt)
            for index in detectors.indices { detectors[index].step(look, numbering: &lastHangNumber).forEach(publish) }
            guard arrived.stoppedAt == nil else { return }
            if detectors.contains(where: \.isClosed) { removeClosed(from: &detectors) }
            detectors += detectors.flatMap(\.blockedTaskDetectors)
            let earliestWait = detectors.compactMap(\.waitingSince).min() ?? now - cadence.interval
            let didRound = periodicWork.step(at: now, earliestWait: earliestWait)
            // During a stall this is done at every turn, so that only the last turn's own time is set against a pause.
            if didRound || rest < cadence.interval { pauseFinder.forgetOwnTime() }
        }
    }

    private func rest(for detectors: [HangDetector], isQuiet: Bool) -> Double {
        // An app that is about to be suspended is followed closely, so that the suspension is not taken for time in use.
        let maySleep =
            isQuiet && detectors.contains { $0.pulse.place == .main }
            && !(Host.current.suspendsApps && summaryBuilder.lifecycle.state.isInBackground)
            && detectors.allSatisfy { $0.pulse.allowsSleep(until: wakeUp) }
        guard maySleep else { return detectors.map(\.rest).min() ?? cadence.interval }
        inbox.with { $0.lastWake = .infinity }
        return Self.longSleep
    }

    private func takeInbox(at now: Double, wasStoppedForLong: Bool) -> (detectors: [HangDetector], stoppedAt: Double?) {
        inbox.with { inbox in
            defer { inbox.detectors = [] }
            inbox.lastWake = now
            if wasStoppedForLong { inbox.lastLongPause = now }
            return (inbox.detectors, inbox.stoppedAt)
        }
    }

    private func removeClosed(from detectors: inout [HangDetector]) {
        summaryBuilder.noteWatches(-detectors.filter { $0.isClosed && $0.pulse.place != .task }.count)
        detectors.removeAll(where: \.isClosed)
        let closed = inbox.with { inbox in
            let closed = inbox.named.map(\.pinger).filter { $0.closedAt != nil }
            inbox.recordEndIfAllClosed()
            inbox.named.removeAll { watch in closed.contains { $0 === watch.pinger } }
            return closed
        }
        for pinger in closed { annotations.removeLoop(on: pinger.home.thread) }
    }

    private func publish(_ news: HangDetector.News) {
        switch news {
        case .withdrawn(let number): reportWriter.withdrawHang(number)
        case .hang(let hang):
            let event = hang.event
            if let counted = hang.counted { summaryBuilder.addHang(counted) }
            guard let duration = event.duration, duration >= cadence.threshold else {
                return reportWriter.withdrawHang(hang.number)
            }
            reportWriter.save(hang)
            guard let handler = configuration.onHang, event.isOngoing != true, event.expected == nil else { return }
            let told = Monitor.Hang(
                watched: event.watched ?? "", duration: .seconds(duration), labels: event.labels ?? [:],
                isInBackground: event.kind == .backgroundHang)
            handlers.async(group: finished) { handler(told) }
        }
    }
}
