/// Whether the app is on screen or short of memory, and which of its background tasks are open. It may be used from
/// any thread.
///
/// ```swift
/// Lifecycle.shared.isInBackground = true
/// Lifecycle.shared.noteMemoryPressure()
/// ```
public final class Lifecycle: Sendable {
    /// A background task that has begun. If the app is killed before `end()`, the monitor names it at the next start.
    public struct OpenTask: Sendable {
        fileprivate let lifecycle: Lifecycle
        fileprivate let number: Int

        /// Ends it. Later calls do nothing.
        public func end() { lifecycle.change { $0.tasks[number] = nil } }
    }

    package struct State: Equatable, Sendable {
        package var isInBackground: Bool = false
        package var hasBeenInBackground: Bool = false
        package var tasks: [Int: String] = [:]
    }

    package enum Event: Sendable {
        case enteredBackground, memoryPressure
    }

    /// Called with a task's name as its expiry handler starts. What it returns is called as the handler ends.
    package typealias ExpiryObserver = @Sendable (String) -> @Sendable () -> Void

    /// The process's own, which the monitor, caches and saved state all follow.
    public static let shared = Lifecycle()

    /// Each is called on the thread that caused the event.
    package let events = Observers<@Sendable (Event) -> Void>()
    package let expiries = Observers<ExpiryObserver>()
    private let changes = Observers<@Sendable () -> Void>()
    private let current = Locked<State>(State())
    private let lastTaskNumber = Locked<Int>(0)

    package init() {}

    /// A program counts as in the foreground until this is set. On Apple's systems, `HangarApple` sets it.
    /// On going to the background, caches shrink and restorable state is saved before the setter returns.
    public var isInBackground: Bool {
        get { state.isInBackground }
        set {
            let isChanged = change { state in
                state.isInBackground = newValue
                state.hasBeenInBackground = state.hasBeenInBackground || newValue
            }
            if isChanged, newValue { send(.enteredBackground) }
        }
    }

    /// An app with scenes reads as in the background all through its launch, even while a user waits for it. Only the role
    /// that the system gave the process tells such a launch from one that really is in the background.
    package func noteLaunch(readsAsBackground: Bool, hasForegroundRole: Bool) {
        isInBackground = readsAsBackground && !hasForegroundRole
    }

    /// Empties every cache before it returns. A running monitor calls it near the memory limit, and `HangarApple` on
    /// the system's warning.
    public func noteMemoryPressure() { send(.memoryPressure) }

    /// Notes that a background task has begun. It does not ask the system for time, as `BackgroundTaskRunner` does.
    public func noteTask(named name: String) -> OpenTask {
        let number = lastTaskNumber.with {
            $0 += 1
            return $0
        }
        change { $0.tasks[number] = name }
        return OpenTask(lifecycle: self, number: number)
    }

    package var state: State { current.with { $0 } }

    /// The observer is called after each change, on the thread that made it. The result stops that.
    package func observe(_ observer: @escaping @Sendable () -> Void) -> @Sendable () -> Void { changes.add(observer) }

    func send(_ event: Event) {
        for observer in events.all { observer(event) }
    }

    @discardableResult
    private func change(_ edit: (inout State) -> Void) -> Bool {
        let isChanged = current.with { state in
            let before = state
            edit(&state)
            return state != before
        }
        if isChanged { for observer in changes.all { observer() } }
        return isChanged
    }
}
