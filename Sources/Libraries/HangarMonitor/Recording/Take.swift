import CHangarSystem
import HangarPlatform

/// The parts of one recording, wired together. A process has one at a time.
final class Take: Sendable {
    struct Conflict: Error, CustomStringConvertible {
        let description: String = "Hangar is recording this process already"
    }

    private static let running: Locked<Take?> = Locked(nil)

    private let tape: Tape
    private let tracer: UpdateTracer
    private let bell: Bell = Bell()
    private let isOver: Locked<Bool> = Locked(false)
    private let profiling: DispatchGroup = DispatchGroup()

    /// The row is made only while there is a recording.
    static func add(_ row: @autoclosure () -> Row) {
        if hangar_tracing_is_on(), let take = running.with({ $0 }) { take.tape.add(row()) }
    }

    static func start(path: String, configuration: Monitor.Configuration) throws -> Take {
        let take: Take = try running.with { running in
            guard running == nil else { throw Conflict() }
            let take: Take = Take(try Tape(path: path))
            running = take
            return take
        }
        take.tape.start(origin: { ReportFile.Origin(configuration) }, onTrouble: configuration.onTrouble)
        take.tracer.start()
        OwnThread.start(named: "hangar.profiler", in: take.profiling) { take.profile() }
        return take
    }

    private init(_ tape: Tape) {
        self.tape = tape
        tracer = UpdateTracer(report: { tape.add(.step(.current, $0)) })
    }

    func finish(by deadline: DispatchTime) throws {
        tracer.stop()
        isOver.with { $0 = true }
        bell.ring()
        _ = profiling.wait(timeout: deadline)
        Self.running.with { if $0 === self { $0 = nil } }
        try tape.close(by: deadline)
    }

    private func profile() {
        var profiler: Profiler = Profiler(tape: tape)
        hangar_sampler_follow_new_threads(true)
        defer { hangar_sampler_follow_new_threads(false) }
        while !isOver.with({ $0 }) {
            profiler.step()
            bell.wait(Profiler.interval)
        }
        profiler.step()
        profiler.endStates(at: uptime())
    }
}
