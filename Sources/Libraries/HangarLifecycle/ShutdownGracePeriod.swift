/// Background time for a program that is asked to stop and killed some time later, as systemd and Kubernetes do.
/// Time is unlimited until `shutDown()`. It installs no signal handler.
///
/// ```swift
/// let grace = ShutdownGracePeriod(.seconds(30))
/// let runner = BackgroundTaskRunner(source: grace)
/// await grace.shutDown()
/// ```
@MainActor public final class ShutdownGracePeriod: BackgroundTimeSource {
    private let length: Duration
    private let stopwatch: Stopwatch
    private let lifecycle: Lifecycle
    private var deadline: Duration?
    private var expiryHandlers: [Int: @MainActor @Sendable () -> Void] = [:]
    private var lastToken: Int = 0
    private var isOver: Bool = false
    private var waiters: [CheckedContinuation<Void, Never>] = []

    /// Make `length` a little shorter than the supervisor's, to leave time for the expiry handlers.
    public convenience init(_ length: Duration, clock: some Clock<Duration> = ContinuousClock()) {
        self.init(length, clock: clock, lifecycle: .shared)
    }

    package init(_ length: Duration, clock: some Clock<Duration>, lifecycle: Lifecycle) {
        self.length = length
        self.stopwatch = Stopwatch(clock)
        self.lifecycle = lifecycle
    }

    public var remaining: Duration? { isOver ? .zero : deadline.map { max(.zero, $0 - stopwatch.now) } }

    public func begin(named name: String, onExpiry: @escaping @MainActor @Sendable () -> Void) -> Int? {
        guard !isOver else { return nil }
        lastToken += 1
        expiryHandlers[lastToken] = onExpiry
        return lastToken
    }

    public func end(_ token: Int) {
        expiryHandlers[token] = nil
        if deadline != nil, expiryHandlers.isEmpty { finish() }
    }

    /// Starts the period and puts the program in the background. Returns once every task has ended or expired, after
    /// which new ones are deferred. Neither a second call nor cancellation changes the deadline.
    public func shutDown() async {
        let deadline = self.deadline ?? stopwatch.now + length
        self.deadline = deadline
        lifecycle.isInBackground = true
        guard !isOver, !expiryHandlers.isEmpty else { return finish() }
        let timer = stopwatch.timer(at: deadline) { await self.finish() }
        await withCheckedContinuation { waiters.append($0) }
        timer.cancel()
    }

    private func finish() {
        guard !isOver else { return }
        isOver = true
        for (_, expire) in expiryHandlers.sorted(by: { $0.key < $1.key }) { expire() }
        // So that what the tasks changed is saved too.
        lifecycle.send(.enteredBackground)
        for waiter in waiters { waiter.resume() }
        waiters = []
    }
}
