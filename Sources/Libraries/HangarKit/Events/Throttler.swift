/// Runs an action at most once in any `interval`. Releasing it drops the value that it holds.
///
/// It belongs to the actor that uses it, whichever that is, and the action runs there.
///
/// ```swift
/// let progress = Throttler<Double>(for: .milliseconds(100)) { print($0) }
/// progress.send(0.5)
/// ```
public final class Throttler<Value> {
    private let paced: PacedAction<Value>

    /// Every delivery opens a window of `interval`. By default the latest value in it is delivered as it closes.
    public init(
        for interval: Duration, keeping choice: ThrottleChoice = .latest,
        clock: some Clock<Duration> = ContinuousClock(), action: @escaping (Value) -> Void
    ) {
        paced = PacedAction(.throttle(interval: interval, choice), clock: clock, action: action)
    }

    /// With no window open, the value is delivered before this returns.
    public func send(_ value: Value, isolation: isolated any Actor = #isolation) { paced.send(value, on: isolation) }

    /// Drops the held value. The window stays open.
    public func cancel() { paced.cancel() }
}
