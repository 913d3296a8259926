import CHangarSystem
import HangarPlatform

// Writing a file can block for seconds, and the thread that looks for hangs must never block. So it hands everything
// that has to reach the disk to this queue: reports, the summary, and the state from which the next start tells how
// this run ended.

/// Does all of the monitor's work on disk, on a queue of its own.
final class ReportWriter: @unchecked Sendable {
    private struct Backlog {
        var jobs: Int = 0
        var hasCheckpoint: Bool = false
        /// The hangs that have a file as going on.
        var ongoing: Set<Int> = []
    }

    /// Every watched loop may hang at once.
    private static let backlogLimit: Int = 1024

    private let configuration: Monitor.Configuration
    private let summaryBuilder: SummaryBuilder
    private let memory: MemoryWatch
    private let folder: ReportFolder
    private let backlog = Locked<Backlog>(Backlog())

    // Unchecked: after `init`, only the queue touches the rest.
    private let queue = DispatchQueue(label: "hangar.reports", qos: .userInitiated)
    private var run: RunState
    private var lock: RunLock?
    private var cap: SizeCap
    private var reports: [ReportFile.Kind: Int] = [:]
    private var troubles: Set<String> = []

    /// The run is on disk when this returns, since the app may crash in its very next line.
    init(folder path: String, configuration: Monitor.Configuration, summaryBuilder: SummaryBuilder, memory: MemoryWatch)
    {
        self.configuration = configuration
        self.memory = memory
        self.summaryBuilder = summaryBuilder
        // Absolute, since the app may change its directory.
        folder = ReportFolder(path: path.hasPrefix("/") ? path : "\(FileManager.default.currentDirectoryPath)/\(path)")
        cap = SizeCap(folder, limit: configuration.folderSizeLimit)
        var origin = ReportFile.Origin(configuration)
        origin.install = configuration.installID
        run = RunState(id: UUID().uuidString.lowercased(), origin: origin)

        attempt(writeState)
        hangar_crash_prepare_thread()
        submit { [self] in
            let exits = Recovery(folder: folder, run: run.id).settleEndedRuns(trouble: tell)
            if let handler = configuration.onPreviousExit { DispatchQueue.global().async { exits.forEach(handler) } }
            cap.trim()
        }
    }

    func save(_ hang: HangDetector.Hang) {
        let date = Date().timeIntervalSince1970 - (hang.event.duration ?? 0)
        let isOngoing = hang.event.isOngoing == true
        // Whatever becomes of the last account, an earlier one must not pass for a hang that never ended.
        let endsOngoing = !isOngoing && backlog.with { $0.ongoing.remove(hang.number) != nil }
        let isTaken = submit(evenIfBehind: endsOngoing) { [self] in
            let report = ReportFile(id: run.hangID(hang.number), date: date, origin: run.origin, event: hang.event)
            attempt { try write(report, isOngoing: isOngoing) }
            if endsOngoing { removeOngoing(hang.number) }
        }
        if isOngoing, isTaken { backlog.with { _ = $0.ongoing.insert(hang.number) } }
        checkpoint()
    }

    /// Removes the file of a hang that was written as going on.
    func withdrawHang(_ number: Int) {
        guard backlog.with({ $0.ongoing.remove(number) != nil }) else { return }
        submit(evenIfBehind: true) { [self] in removeOngoing(number) }
    }

    func save(_ event: ReportFile.Event) {
        submit { [self] in
            reports[event.kind, default: 0] += 1
            let id = "\(run.id)-\(event.kind.rawValue)-\(reports[event.kind] ?? 0)"
            try write(ReportFile(id: id, date: Date().timeIntervalSince1970, origin: run.origin, event: event))
        }
    }

    func save(_ data: Data, as name: String) {
        submit { [self] in try write(data, to: "\(folder.path)/\(name)") }
    }

    /// Brings the run's state on disk up to date. Many calls in a row make one write.
    func checkpoint() {
        guard !backlog.with({ $0.hasCheckpoint.testAndSet() }) else { return }
        queue.async { [self] in
            backlog.with { $0.hasCheckpoint = false }
            if !run.hasEnded { attempt(writeState) }
        }
    }

    /// Writes the summary of the stretch that is ending.
    func summarize() {
        submit { [self] in
            // It may have been asked for twice while the disk was slow.
            guard summaryBuilder.age >= configuration.summaryInterval / .seconds(1) else { return }
            try writeSummary(summaryBuilder.takeSummary())
            try writeState()
        }
    }

    func report(_ trouble: any Error) { submit { throw trouble } }

    func finish(by deadline: DispatchTime) {
        let done = DispatchSemaphore(value: 0)
        queue.async { [self] in
            var summary = summaryBuilder.takeSummary()
            summary.addExit("normal", inBackground: summaryBuilder.lifecycle.state.isInBackground)
            run.hasEnded = true
            // The state goes first, so that a kill from here on is not also counted as the run's end.
            attempt(writeState)
            attempt { try writeSummary(summary) }
            lock = nil
            done.signal()
        }
        _ = done.wait(timeout: deadline)
    }

    private func removeOngoing(_ number: Int) {
        unlink(folder.reportPath(id: run.hangID(number), isOngoing: true))
    }

    private func writeSummary(_ summary: Summary) throws {
        defer { run.summaries += 1 }
        try write(run.report(of: summary))
    }

    private func write(_ report: ReportFile, isOngoing: Bool = false) throws {
        try write(JSONEncoder().encode(report), to: folder.reportPath(id: report.id, isOngoing: isOngoing))
    }

    private func write(_ data: Data, to path: String) throws {
        if lock?.isInPlace != true { try folder.create() }
        try folder.write(data, to: path, run: run.id)
        cap.noteWritten(data.count)
    }

    /// It makes the folder and takes the lock whenever they are missing, since a disk can be freed and a folder emptied.
    private func writeState() throws {
        run.update(from: summaryBuilder, memory: memory)
        if lock?.isInPlace != true {
            try folder.create()
            lock = try RunLock(run, in: folder)
        }
        let path = folder.runPath(.state, of: run.id)
        do {
            try folder.write(JSONEncoder().encode(run), to: path, run: run.id)
        } catch {
            // The next start would judge the run by what is no longer true.
            unlink(path)
            throw error
        }
    }

    /// A disk that does not answer costs reports, and not ever more memory. Returns whether the job was taken.
    @discardableResult
    private func submit(evenIfBehind: Bool = false, _ job: @escaping @Sendable () throws -> Void) -> Bool {
        let isTaken = backlog.with { backlog in
            guard evenIfBehind || backlog.jobs < Self.backlogLimit else { return false }
            backlog.jobs += 1
            return true
        }
        guard isTaken else { return false }
        queue.async { [self] in
            if !run.hasEnded { attempt(job) }
            backlog.with { $0.jobs -= 1 }
        }
        return true
    }

    private func attempt(_ job: () throws -> Void) {
        do {
            try job()
        } catch {
            tell(error)
        }
    }

    /// Passes an error to `onTrouble`, unless the same one has been passed already.
    private func tell(_ trouble: any Error) {
        let text = "\(trouble)"
        guard troubles.count < 20, troubles.insert(text).inserted, let handler = configuration.onTrouble else { return }
        DispatchQueue.global().async { handler(text) }
    }
}
