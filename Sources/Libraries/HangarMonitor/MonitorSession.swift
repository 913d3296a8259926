import CHangarSystem
import HangarLifecycle
import HangarPlatform

/// The parts of one running monitor, wired together.
final class MonitorSession: Sendable {
    struct Stopped: Error, CustomStringConvertible {
        let description: String = "Hangar cannot record with a monitor that has been stopped"
    }

    let annotations = Annotations()
    let summaryBuilder: SummaryBuilder
    let reportWriter: ReportWriter
    let watcher: Watcher
    private let configuration: Monitor.Configuration
    private let recording = Locked<RecordingSession?>(nil)
    private let stopObserving = Locked<[@Sendable () -> Void]>([])
    private let process: pid_t = getpid()

    private static let running: Locked<[MonitorSession]> = {
        atexit { for session in MonitorSession.running.with({ $0 }) { session.stop() } }
        return Locked([])
    }()

    static func start(folder: String, configuration: Monitor.Configuration, lifecycle: Lifecycle) -> MonitorSession {
        let session = MonitorSession(folder: folder, configuration: configuration, lifecycle: lifecycle)
        running.with { $0.append(session) }
        if let path = environmentVariable("HANGAR_RECORD"), !path.isEmpty {
            do {
                _ = try session.record(to: path)
            } catch {
                // Whoever set the variable is waiting for the file, and has set no handler if they changed no code.
                let tell =
                    configuration.onTrouble ?? { _ = ReportFolder.write(Data("\($0)\n".utf8), to: STDERR_FILENO) }
                DispatchQueue.global().async { tell("\(error)") }
            }
        }
        ConcurrencyRuntime.learn()
        if configuration.watchesMainActor { session.watchMainActor() }
        if configuration.watchesCooperativePool { session.watcher.watchPool() }
        #if canImport(Darwin)
            UncaughtExceptions.follow()
        #endif
        session.watcher.start()
        return session
    }

    private init(folder: String, configuration: Monitor.Configuration, lifecycle: Lifecycle) {
        let memory = MemoryWatch(configuration, lifecycle: lifecycle)
        let summaryBuilder = SummaryBuilder(lifecycle: lifecycle, memory: memory)
        // The report writer saves the run's state before any watch begins. If that is all that is ever saved,
        // it must say "no hangs".
        if configuration.watchesMainActor { summaryBuilder.noteWatches(0) }
        let reportWriter = ReportWriter(
            folder: folder, configuration: configuration, summaryBuilder: summaryBuilder, memory: memory)
        self.configuration = configuration
        self.summaryBuilder = summaryBuilder
        self.reportWriter = reportWriter
        watcher = Watcher(
            configuration: configuration, annotations: annotations, summaryBuilder: summaryBuilder, memory: memory,
            reportWriter: reportWriter)
        let stopChanges = lifecycle.observe {
            summaryBuilder.noteLifecycle()
            reportWriter.checkpoint()
        }
        let stopExpiries = lifecycle.expiries.add { task in
            let interval = Monitor.beginInterval(task, category: "Task expiry", summaryBuilder: summaryBuilder)
            return { interval.end() }
        }
        stopObserving.with { $0 = [stopChanges, stopExpiries] }
    }

    private var isRunning: Bool { Self.running.with { $0.contains { $0 === self } } }

    private func watchMainActor() {
        #if canImport(Darwin)
            let stop = MainRunLoop.follow(for: watcher.watchMainActor())
            stopObserving.with { $0.append(stop) }
        #else
            _ = watcher.watchMainActor()
        #endif
    }

    func record(to path: String) throws -> RecordingSession {
        // A stopped monitor sees no hangs, and would not finish the recording at exit.
        guard isRunning else { throw Stopped() }
        let started = try RecordingSession.start(path: path, configuration: configuration)
        recording.with { $0 = started }
        // It may have stopped while the file was being opened, and found no recording to finish.
        guard isRunning else {
            started.addWhileRunning(.watching(false, time: uptime()))
            try? started.finish(by: .now() + 2)
            throw Stopped()
        }
        watcher.recordWatching(in: started)
        return started
    }

    func stop() {
        // A forked child has none of the monitor's threads, and its exit is not this run's.
        guard getpid() == process else { return }
        // An app's crash handler may call `exit`, which makes the end no more normal.
        guard !hangar_crash_is_on_this_thread() else { return }
        let wasRunning = Self.running.with { sessions in
            defer { sessions.removeAll { $0 === self } }
            return sessions.contains { $0 === self }
        }
        guard wasRunning else { return }
        let deadline: DispatchTime = .now() + 2
        for stop in stopObserving.with({ $0 }) { stop() }
        watcher.stop(by: deadline)
        // Its trouble has gone to the handler already.
        try? recording.with { $0 }?.finish(by: deadline)
        reportWriter.finish(by: deadline)
    }
}
