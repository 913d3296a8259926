/// Runs named work that should finish even if the app leaves the screen or is told to stop.
///
/// Each task is ended exactly once, however it turns out. While it is open the monitor knows its name. Tasks run on
/// whether or not the runner is kept.
///
/// ```swift
/// let runner = BackgroundTaskRunner(source: ShutdownGracePeriod(.seconds(30)))
/// runner.start("Save the feed") { try feed.write(to: address) }
/// ```
@MainActor public struct BackgroundTaskRunner {
    /// How a task turned out.
    public enum Outcome: Sendable {
        /// The work returned in time.
        case finished
        /// The work threw this.
        case failed(any Error)
        /// The task was cancelled, and the work threw.
        case cancelled
        /// Time ran out before the work returned.
        case expired
        /// The work was never started.
        case deferred
    }

    private let source: any BackgroundTimeSource
    private let lifecycle: Lifecycle

    /// The source grants the time: the application on iOS, or a `ShutdownGracePeriod`.
    public init(source: any BackgroundTimeSource) {
        self.init(source: source, lifecycle: .shared)
    }

    package init(source: any BackgroundTimeSource, lifecycle: Lifecycle) {
        self.source = source
        self.lifecycle = lifecycle
    }

    /// Asks for time before it returns, and runs `work` off the main actor.
    ///
    /// - Parameters:
    ///   - name: What the system and the monitor call the task.
    ///   - needed: With less time than this left, or if the source refuses, `onDefer` is called at once in place of
    ///     the work. The default is 5 seconds, below which iOS may never call the expiry handler.
    ///   - onDefer: Leaves the work for later.
    ///   - onExpiry: Called when time runs out, after the work has been cancelled. The task is ended as this returns,
    ///     without waiting for the work, so keep it short. The monitor times it as a signpost.
    ///   - work: It should end soon after it is cancelled.
    /// - Returns: A task that completes when the work has returned. Cancelling it cancels the work.
    @discardableResult
    public func start(
        _ name: String, needing needed: Duration = .seconds(5), onDefer: () -> Void = {},
        onExpiry: @escaping @MainActor () -> Void = {}, work: @escaping @Sendable () async throws -> Void
    ) -> Task<Outcome, Never> {
        let lease = Lease(name: name, source: source, lifecycle: lifecycle)
        guard source.remaining ?? needed >= needed, lease.begin(onExpiry: onExpiry) else {
            onDefer()
            return Task { .deferred }
        }
        let task = Task.detached {
            var outcome: Outcome = .finished
            do {
                try Task.checkCancellation()
                try await work()
            } catch {
                outcome = Task.isCancelled ? .cancelled : .failed(error)
            }
            return await lease.end() ? outcome : .expired
        }
        lease.work = task
        return task
    }
}

/// One grant of time. Each task has its own, so that no task can overwrite another's token.
@MainActor private final class Lease {
    var work: Task<BackgroundTaskRunner.Outcome, Never>?
    private let name: String
    private let source: any BackgroundTimeSource
    private let lifecycle: Lifecycle
    private var held: (token: Int, note: Lifecycle.OpenTask)?

    init(name: String, source: any BackgroundTimeSource, lifecycle: Lifecycle) {
        self.name = name
        self.source = source
        self.lifecycle = lifecycle
    }

    func begin(onExpiry: @escaping @MainActor () -> Void) -> Bool {
        held = source.begin(named: name) { self.expire(onExpiry) }.map { ($0, lifecycle.noteTask(named: name)) }
        return held != nil
    }

    /// False if it had ended already.
    @discardableResult
    func end() -> Bool {
        guard let (token, note) = held else { return false }
        held = nil
        work = nil
        note.end()
        // Last, since the system may suspend the app from here on.
        source.end(token)
        return true
    }

    private func expire(_ handler: () -> Void) {
        guard held != nil else { return }
        let signposts = lifecycle.expiries.all.map { $0(name) }
        work?.cancel()
        handler()
        for endSignpost in signposts { endSignpost() }
        end()
    }
}
