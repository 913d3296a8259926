import HangarLifecycle

/// Gives a `Pacer` a clock and an action. The action runs on the actor that sends the values.
final class PacedAction<Value> {
    private var pacer: Pacer<Value>
    private let stopwatch: Stopwatch
    private let action: (Value) -> Void
    private var timer: Task<Void, any Error>?

    init(_ rule: PacingRule, clock: some Clock<Duration>, action: @escaping (Value) -> Void) {
        self.pacer = Pacer(rule)
        self.stopwatch = Stopwatch(clock)
        self.action = action
    }

    deinit { timer?.cancel() }

    func send(_ value: Value, on actor: any Actor) { step(on: actor) { $0.receive(value, at: $1) } }

    func flush(on actor: any Actor) { step(on: actor) { $0.flush(at: $1) } }

    func cancel() {
        pacer.cancel()
        timer?.cancel()
    }

    private func step(on actor: any Actor, _ decide: (inout Pacer<Value>, Duration) -> [Value]) {
        let due = decide(&pacer, stopwatch.now)
        let owner = WeakActorReference(to: self, on: actor)
        timer?.cancel()
        timer = pacer.deadline.map { deadline in
            stopwatch.timer(at: deadline) {
                await owner.run { paced, actor in paced.step(on: actor) { $0.takeDue(at: $1) } }
            }
        }
        // Last, since the action may send again.
        for value in due { action(value) }
    }
}
