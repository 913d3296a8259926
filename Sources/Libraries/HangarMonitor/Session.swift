import CHangarSystem
import HangarLifecycle
import HangarPlatform

/// The parts of one running monitor, wired together.
final class Session: Sendable {
    let notes: Notes = Notes()
    let ledger: Ledger
    let recorder: Recorder
    let watcher: Watcher
    private let configuration: Monitor.Configuration
    private let take: Locked<Take?> = Locked(nil)
    private let stopObserving: Locked<[@Sendable () -> Void]> = Locked([])
    private let process: pid_t = getpid()

    private static let running: Locked<[Session]> = {
        atexit { for session in Session.running.with({ $0 }) { session.stop() } }
        return Locked([])
    }()

    static func start(folder: String, configuration: Monitor.Configuration, lifecycle: Lifecycle) -> Session {
        let session: Session = Session(folder: folder, configuration: configuration, lifecycle: lifecycle)
        running.with { $0.append(session) }
        if let path = getenv("HANGAR_RECORD").map({ String(cString: $0) }), !path.isEmpty {
            do {
                _ = try session.record(to: path)
            } catch {
                // Whoever set the variable is waiting for the file, and has set no handler if they changed no code.
                let tell: @Sendable (String) -> Void =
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
        let ledger = Ledger(lifecycle: lifecycle, memory: memory)
        // The recorder saves the run's state before any watch begins. If that is all that is ever saved, it must say "no hangs".
        if configuration.watchesMainActor { ledger.noteWatches(0) }
        let recorder = Recorder(folder: folder, configuration: configuration, ledger: ledger, memory: memory)
        self.configuration = configuration
        self.ledger = ledger
        self.recorder = recorder
        watcher = Watcher(
            configuration: configuration, notes: notes, ledger: ledger, memory: memory, recorder: recorder)
        let stopChanges: @Sendable () -> Void = lifecycle.observe {
            ledger.noteLifecycle()
            recorder.checkpoint()
        }
        let stopExpiries: @Sendable () -> Void = lifecycle.expiries.add { task in
            let interval: Monitor.Interval = Monitor.beginInterval(task, category: "Task expiry", ledger: ledger)
            return { interval.end() }
        }
        stopObserving.with { $0 = [stopChanges, stopExpiries] }
    }

    private func watchMainActor() {
        #if canImport(Darwin)
            let stop = MainRunLoop.follow(for: watcher.watchMainActor())
            stopObserving.with { $0.append(stop) }
        #else
            _ = watcher.watchMainActor()
        #endif
    }

    func record(to path: String) throws -> Take {
        let started: Take = try Take.start(path: path, configuration: configuration)
        take.with { $0 = started }
        return started
    }

    func stop() {
        // A forked child has none of the monitor's threads, and its exit is not this run's.
        guard getpid() == process else { return }
        // An app's crash handler may call `exit`, which makes the end no more normal.
        guard !hangar_crash_is_callers() else { return }
        let wasRunning: Bool = Self.running.with { sessions in
            defer { sessions.removeAll { $0 === self } }
            return sessions.contains { $0 === self }
        }
        guard wasRunning else { return }
        let deadline: DispatchTime = .now() + 2
        for stop in stopObserving.with({ $0 }) { stop() }
        watcher.stop(by: deadline)
        // Its trouble has gone to the handler already.
        try? take.with { $0 }?.finish(by: deadline)
        recorder.finish(by: deadline)
    }
}
