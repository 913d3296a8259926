/// Runs an action once for a burst of input, such as typing. Releasing it drops the value that it holds.
///
/// It belongs to the actor that uses it, whichever that is, and the action runs there.
///
/// ```swift
/// let search = Debouncer<String>(for: .milliseconds(300)) { print("Searching for", $0) }
/// search.send("swi")
/// search.send("swift")
/// ```
public final class Debouncer<Value> {
    private let paced: PacedAction<Value>

    /// - Parameters:
    ///   - quiet: A burst ends after this long without input.
    ///   - edge: Whether the first value of a burst is delivered, the last, or both.
    ///   - maximumWait: Under steady input, a value is still delivered about this often. By default there is no limit.
    ///   - clock: Measures the waits.
    ///   - action: Gets each value that is delivered, on the actor that sent it.
    public init(
        for quiet: Duration, edge: DebounceEdge = .trailing, maximumWait: Duration? = nil,
        clock: some Clock<Duration> = ContinuousClock(), action: @escaping (Value) -> Void
    ) {
        paced = PacedAction(.debounce(quiet: quiet, edge, maximumWait: maximumWait), clock: clock, action: action)
    }

    /// A leading value is delivered before this returns.
    public func send(_ value: Value, isolation: isolated any Actor = #isolation) { paced.send(value, on: isolation) }

    /// Delivers the held value now, if there is one.
    public func flush(isolation: isolated any Actor = #isolation) { paced.flush(on: isolation) }

    /// Drops the held value. The next one starts a new burst.
    public func cancel() { paced.cancel() }
}
