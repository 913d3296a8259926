import CHangarSystem
import Observation

/// Follows updates from cause to effect, for a recording or for a test.
///
/// Observation tells an observer that something it read is about to change, once, on the writer's thread. That is all:
/// the stack at that moment is what names the property and the writer.
package final class UpdateTracer: Sendable {
    enum Product {
        case value((any Equatable)?)
        case check(needsUpdate: Bool)
    }

    /// The tracer of the test that this task belongs to.
    @TaskLocal package static var scoped: UpdateTracer?

    private static let active = Locked<(tracers: [UpdateTracer], made: Int)>(([], 0))
    /// One write tells its observers one after another, from one stack, with at most this between them.
    private static let sameWrite: Double = 0.001

    private let number: Int
    /// Nil for a tracer that sees everything.
    private let mayBeOwn: (@Sendable () -> Bool)?
    private let state = Locked<ViewTable>(ViewTable())
    private let report: @Sendable (UpdateStep) -> Void

    /// With `mayBeOwn`, it sees what runs while it is `scoped`, and from then on those views wherever that says yes.
    /// `report` is called on the thread where the step happened.
    package init(mayBeOwn: (@Sendable () -> Bool)? = nil, report: @escaping @Sendable (UpdateStep) -> Void) {
        number = Self.active.with {
            $0.made += 1
            return $0.made
        }
        self.mayBeOwn = mayBeOwn
        self.report = report
    }

    package func start() {
        Self.active.with { $0.tracers.append(self) }
        hangar_tracing_count(1)
    }

    package func stop() {
        let wasActive = Self.active.with { active in
            defer { active.tracers.removeAll { $0 === self } }
            return active.tracers.contains { $0 === self }
        }
        if wasActive { hangar_tracing_count(-1) }
        // The app's values are let go outside the lock, since their deinitialisers may write.
        withExtendedLifetime(state.with { $0.forget() }) {}
    }

    static func run<Value, Failure>(
        _ view: TracedView, as kind: UpdateKind, _ body: () throws(Failure) -> Value, judging judge: (Value) -> Product
    ) throws(Failure) -> Value {
        // The tracing is timed with the update. Otherwise a parent would seem to spend it, once for each child.
        let start = uptime()
        let runs = listeners(to: view).map { $0.begin(view) }
        let registrations = runs.filter(\.registers).map { Registration(tracer: $0.tracer, run: $0.id) }
        let result =
            registrations.isEmpty
            ? Result(catching: body)
            : withObservationTracking {
                Result(catching: body)
            } onChange: {
                for registration in registrations { registration.tracer?.noteWrite(to: view, readBy: registration.run) }
            }
        let product = (try? result.get()).map(judge) ?? .value(nil)
        for run in runs { run.tracer.finish(run, of: view, as: kind, from: start, product) }
        return try result.get()
    }

    static func act<Value, Failure>(_ name: String, _ body: () throws(Failure) -> Value) throws(Failure) -> Value {
        let runs = active.with(\.tracers).map { tracer in tracer.enter(tracer.state.with { $0.nextID() }) }
        let start = uptime()
        defer { for run in runs { run.tracer.leave(run, start..<uptime(), .action(name)) } }
        return try body()
    }

    private struct Run {
        let tracer: UpdateTracer
        let id: Int
        let enclosing: Int?
        var before: ViewTable.History?
        var registers: Bool = false
    }

    /// A registration lasts until the next write, and must not keep a finished recording alive.
    private struct Registration: Sendable {
        weak var tracer: UpdateTracer?
        let run: Int
    }

    private static func listeners(to view: TracedView) -> [UpdateTracer] {
        active.with(\.tracers).filter { tracer in
            guard let mayBeOwn = tracer.mayBeOwn else { return true }
            return scoped.map { $0 === tracer } ?? (tracer.state.with { $0.views[view] != nil } && mayBeOwn())
        }
    }

    private func begin(_ view: TracedView) -> Run {
        withExtendedLifetime(state.with { $0.isFull ? $0.forget() : [:] }) {}
        let (id, before, registers) = state.with { $0.beginRun(of: view) }
        var run = enter(id)
        run.before = before
        run.registers = registers
        return run
    }

    private func finish(_ run: Run, of view: TracedView, as kind: UpdateKind, from start: Double, _ product: Product) {
        let writes = run.before?.writes ?? []
        var outcome: UpdateStep.Outcome = .ran
        switch product {
        case .value(let value):
            if let value, let last = run.before?.value, value.isUnchanged(from: last) { outcome = .unnecessary }
            state.with { if $0.views[view]?.run == run.id { $0.views[view]?.value = value } }
        case .check(needsUpdate: false): outcome = .checked
        case .check(needsUpdate: true):
            let target = TracedView(name: view.name, id: view.id)
            state.with { $0.views[target, default: ViewTable.History()].add(writes) }
            ThreadScope.current[number] = ThreadScope.Place(enclosing: run.enclosing)
            return
        }
        let update = UpdateStep.Update(
            name: view.name, kind: kind, outcome: outcome, isFirst: run.before?.run == nil, writes: writes)
        leave(run, start..<uptime(), .update(update))
    }

    private func enter(_ id: Int) -> Run {
        let scope = ThreadScope.current
        defer { scope[number] = ThreadScope.Place(enclosing: id) }
        return Run(tracer: self, id: id, enclosing: scope[number].enclosing)
    }

    private func leave(_ run: Run, _ span: Range<Double>, _ what: UpdateStep.What) {
        ThreadScope.current[number] = ThreadScope.Place(enclosing: run.enclosing)
        report(
            UpdateStep(id: run.id, enclosing: run.enclosing, start: span.lowerBound, end: span.upperBound, what: what))
    }

    private func noteWrite(to view: TracedView, readBy run: Int) {
        guard state.with({ $0.fire(run, of: view) }) else { return }
        let stack: [UInt64] = withUnsafeTemporaryAllocation(of: UInt64.self, capacity: HangarFrameLimit) { frames in
            Array(frames.prefix(frames.baseAddress.map(hangar_stack_of_caller) ?? 0))
        }
        let scope = ThreadScope.current
        let now = uptime()
        let place = scope[number]
        let known = place.write.flatMap { $0.stack == stack && now - $0.time < Self.sameWrite ? $0.id : nil }
        let id = state.with { state in
            let id = known ?? state.nextID()
            state.views[view]?.add([id])
            return id
        }
        if known == nil {
            report(UpdateStep(id: id, enclosing: place.enclosing, start: now, end: now, what: .write(stack)))
        }
        // Reporting can take a while, which is no part of the gap.
        scope[number].write = (id, stack, known == nil ? uptime() : now)
    }
}
