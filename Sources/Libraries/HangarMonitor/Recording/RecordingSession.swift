import CHangarSystem
import HangarPlatform

/// The parts of one recording, wired together. A process has one at a time.
final class RecordingSession: Sendable {
    struct Conflict: Error, CustomStringConvertible {
        let description: String = "Hangar is recording this process already"
    }

    private static let running = Locked<RecordingSession?>(nil)

    private let writer: RecordingWriter
    private let tracer: UpdateTracer
    private let wakeUp = WakeUpSignal()
    private let isOver = Locked<Bool>(false)
    private let profiling = DispatchGroup()

    /// The row is made only while there is a recording.
    static func add(_ row: @autoclosure () -> RecordingRow) {
        if hangar_tracing_is_on(), let session = running.with({ $0 }) { session.writer.add(row()) }
    }

    static func start(path: String, configuration: Monitor.Configuration) throws -> RecordingSession {
        let session = try running.with { running in
            guard running == nil else { throw Conflict() }
            let session = RecordingSession(try RecordingWriter(path: path))
            running = session
            return session
        }
        do {
            try session.writer.start(origin: { ReportFile.Origin(configuration) }, onTrouble: configuration.onTrouble)
            session.tracer.start()
            let isStarted = OwnThread.start(named: "hangar.profiler", in: session.profiling) { session.profile() }
            guard isStarted else { throw ReportFolder.Failure("record to", path, code: EAGAIN) }
        } catch {
            try? session.finish(by: .now() + 2)
            throw error
        }
        return session
    }

    private init(_ writer: RecordingWriter) {
        self.writer = writer
        tracer = UpdateTracer(report: { writer.add(.step(.current, $0)) })
    }

    /// Adds a row to this recording alone, unless it is over.
    func addWhileRunning(_ row: RecordingRow) {
        if !isOver.with({ $0 }) { writer.add(row) }
    }

    func finish(by deadline: DispatchTime) throws {
        tracer.stop()
        isOver.with { $0 = true }
        wakeUp.signalForGood()
        _ = profiling.wait(timeout: deadline)
        Self.running.with { if $0 === self { $0 = nil } }
        try writer.close(by: deadline)
    }

    private func profile() {
        var profiler = Profiler(writer: writer)
        hangar_sampler_follow_new_threads(true)
        defer { hangar_sampler_follow_new_threads(false) }
        while !isOver.with({ $0 }) {
            profiler.step()
            wakeUp.wait(Profiler.interval)
        }
        profiler.step()
        profiler.endStates(at: uptime())
    }
}
