import Foundation

/// A clock that moves only when a test moves it. It may be used from any thread.
///
/// Wait for the code under test to go to sleep, then advance. Nothing here yields and hopes, so a busy machine makes a
/// test slower and no less right.
///
/// ```swift
/// let clock = TestClock()
/// let search = Debouncer<String>(for: .seconds(1), clock: clock) { print($0) }
/// search.send("swift")
/// try await clock.waitForSleepers()
/// clock.advance(by: .seconds(1))
/// ```
public final class TestClock: Clock, @unchecked Sendable {
    /// A moment on a test clock.
    public struct Instant: InstantProtocol {
        /// The time since the clock was made.
        public let offset: Duration

        public func advanced(by duration: Duration) -> Instant { Instant(offset: offset + duration) }
        public func duration(to other: Instant) -> Duration { other.offset - offset }
        public static func < (left: Instant, right: Instant) -> Bool { left.offset < right.offset }
    }

    private struct State {
        var now: Duration = .zero
        var waits: [Wait] = []

        /// How long each sleeper has left.
        var sleepers: [Duration] { waits.compactMap { $0.deadline.map { $0 - now } } }
    }

    /// A sleeper, which has a deadline, or a test that waits for one.
    private struct Wait {
        let id: UUID
        let deadline: Duration?
        let isOver: @Sendable (State) -> Bool
        let continuation: CheckedContinuation<Void, any Error>
    }

    // Unchecked: the lock guards the state.
    private let lock = NSLock()
    private var state = State()

    public init() {}

    public var now: Instant { Instant(offset: lock.withLock { state.now }) }
    public var minimumResolution: Duration { .zero }

    /// How many tasks are asleep. A cancelled one stops counting at once.
    public var sleeperCount: Int { lock.withLock { state.sleepers.count } }

    /// Returns once the clock has been advanced to `deadline`. Throws `CancellationError` if the task is cancelled.
    public func sleep(until deadline: Instant, tolerance: Duration? = nil) async throws {
        try await wait(deadline: deadline.offset) { $0.now >= deadline.offset }
    }

    /// Moves the time in one step and wakes the sleepers that are due. They may not have run yet when this returns, so
    /// await what they do.
    public func advance(by duration: Duration) {
        precondition(duration >= .zero, "A clock cannot go back")
        change { $0.now += duration }
    }

    /// Returns once at least `count` tasks are asleep. Throws `CancellationError` if the task is cancelled.
    public func waitForSleepers(_ count: Int = 1) async throws {
        try await wait(deadline: nil) { $0.sleepers.count >= count }
    }

    /// Returns once a task is asleep with exactly this long to go, which tells a new timer from the one it replaces.
    /// Throws `CancellationError` if the task is cancelled.
    public func waitForSleeper(dueIn duration: Duration) async throws {
        try await wait(deadline: nil) { $0.sleepers.contains(duration) }
    }

    private func wait(deadline: Duration?, until isOver: @escaping @Sendable (State) -> Bool) async throws {
        let id = UUID()
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Void, any Error>) in
                change { state in
                    guard !Task.isCancelled else { return continuation.resume(throwing: CancellationError()) }
                    state.waits.append(Wait(id: id, deadline: deadline, isOver: isOver, continuation: continuation))
                }
            }
        } onCancel: {
            let wait = lock.withLock {
                state.waits.firstIndex { $0.id == id }.map { state.waits.remove(at: $0) }
            }
            wait?.continuation.resume(throwing: CancellationError())
        }
    }

    private func change(_ edit: (inout State) -> Void) {
        let over = lock.withLock {
            edit(&state)
            // Sleepers go first, so that a test does not count those that are waking.
            return takeWaits { $0.deadline != nil } + takeWaits { $0.deadline == nil }
        }
        for wait in over { wait.continuation.resume() }
    }

    private func takeWaits(where isWanted: (Wait) -> Bool) -> [Wait] {
        let over = state.waits.filter { isWanted($0) && $0.isOver(state) }
        let ids = Set<UUID>(over.map(\.id))
        state.waits.removeAll { ids.contains($0.id) }
        return over.sorted { $0.deadline ?? .zero < $1.deadline ?? .zero }
    }
}
