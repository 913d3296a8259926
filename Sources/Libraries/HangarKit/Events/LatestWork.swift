/// Runs work off the actor that uses it, and delivers only the result of the latest. Releasing it cancels the work.
///
/// ```swift
/// let parsing = LatestWork<Int> { result in print(result) }
/// parsing.run { parse(feed) }
/// ```
public final class LatestWork<Value: Sendable> {
    private let deliver: (Result<Value, any Error>) -> Void
    private(set) var task: Task<Void, Never>?

    /// `deliver` gets what the work returned or threw, on the actor that called `run`.
    public init(deliver: @escaping (Result<Value, any Error>) -> Void) {
        self.deliver = deliver
    }

    deinit { task?.cancel() }

    /// Cancels the work before it, whose result is never delivered even if it ignores the cancellation.
    public func run(isolation: isolated any Actor = #isolation, _ work: @escaping @Sendable () async throws -> Value) {
        cancel()
        let owner = WeakActorReference(to: self, on: isolation)
        task = Task.detached(priority: Task.currentPriority) {
            guard !Task.isCancelled else { return }
            let result = await Result<Value, any Error>(awaiting: work)
            await owner.run { latest, _ in if !Task.isCancelled { latest.deliver(result) } }
        }
    }

    /// Cancels the work. Nothing is delivered until the next `run`.
    public func cancel() { task?.cancel() }
}
