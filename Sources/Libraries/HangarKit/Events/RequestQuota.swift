import Foundation
import HangarLifecycle

/// Admits at most `limit` requests in any stretch of time as long as its window. It may be used from any thread.
///
/// A request counts from when it is admitted. A server counts it from when it arrives, so make the window a little
/// longer than the server's.
///
/// ```swift
/// let quota = RequestQuota(limit: 50, per: .seconds(60))
/// try await quota.acquire()
/// ```
public final class RequestQuota: Sendable {
    /// More requests were asked for at once than a whole window allows.
    public struct OverLimit: Error, Equatable {
        public let count: Int
        public let limit: Int
    }

    private struct Waiter {
        let count: Int
        let continuation: CheckedContinuation<Void, any Error>
    }

    private struct State {
        var window: SlidingWindow
        var waiters = KeyedQueue<UUID, Waiter>()
        var timer: Task<Void, any Error>?
    }

    private let limit: Int
    private let stopwatch: Stopwatch
    private let state: Locked<State>

    /// Admits at most `limit` requests in any span of the window's length. A negative limit traps.
    public init(limit: Int, per window: Duration, clock: some Clock<Duration> = ContinuousClock()) {
        precondition(limit >= 0, "A quota's limit cannot be negative")
        self.limit = limit
        stopwatch = Stopwatch(clock)
        state = Locked(State(window: SlidingWindow(limit: limit, length: window)))
    }

    /// Takes `count` requests now, or takes none and returns false. It never passes a caller that is waiting.
    public func tryAcquire(_ count: Int = 1) -> Bool {
        precondition(count >= 0, "A count of requests cannot be negative")
        return state.with { $0.waiters.count == 0 && $0.window.admit(count, at: stopwatch.now) }
    }

    /// Waits until `count` requests fit together, and takes them. Callers are admitted in the order that they came.
    /// Throws `OverLimit` if they never could fit, or `CancellationError`; a call that throws has taken nothing.
    public func acquire(_ count: Int = 1) async throws {
        precondition(count >= 0, "A count of requests cannot be negative")
        guard count <= limit else { throw OverLimit(count: count, limit: limit) }
        let id = UUID()
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Void, any Error>) in
                let isQueued = state.with { state in
                    if Task.isCancelled { return false }
                    state.waiters.append(Waiter(count: count, continuation: continuation), for: id)
                    return true
                }
                if isQueued { admitWaiters() } else { continuation.resume(throwing: CancellationError()) }
            }
        } onCancel: {
            state.with { $0.waiters.remove(id) }?.continuation.resume(throwing: CancellationError())
            admitWaiters()
        }
    }

    var waiterCount: Int { state.with { $0.waiters.count } }

    private func admitWaiters() {
        var admitted: [Waiter] = []
        let replaced = state.with { state in
            let now = stopwatch.now
            while let (id, waiter) = state.waiters.first, state.window.admit(waiter.count, at: now) {
                state.waiters.remove(id)
                admitted.append(waiter)
            }
            let opening = state.waiters.first.flatMap { state.window.opening(for: $0.value.count) }
            defer { state.timer = opening.map { stopwatch.timer(at: $0) { self.admitWaiters() } } }
            return state.timer
        }
        replaced?.cancel()
        for waiter in admitted { waiter.continuation.resume() }
    }
}
