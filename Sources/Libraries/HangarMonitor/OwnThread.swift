import CHangarSystem
import HangarPlatform

/// A thread of the monitor's, which takes none of the app's signals.
final class OwnThread {
    private let body: () -> Void

    private init(_ body: @escaping () -> Void) {
        self.body = body
    }

    /// The thread leaves the group when it ends. Returns false if the system has no thread to give.
    @discardableResult
    static func start(named name: String, in group: DispatchGroup, _ body: @escaping @Sendable () -> Void) -> Bool {
        group.enter()
        let thread = Unmanaged.passRetained(
            OwnThread {
                body()
                group.leave()
            })
        let isStarted = hangar_thread_start(
            name, { Unmanaged<OwnThread>.fromOpaque($0).takeRetainedValue().body() }, thread.toOpaque())
        if !isStarted {
            thread.release()
            group.leave()
        }
        return isStarted
    }
}

/// Ends the rest of one of the monitor's threads early.
final class WakeUpSignal: @unchecked Sendable {
    private let handle: OpaquePointer = hangar_wake_up_make()

    deinit { hangar_wake_up_free(handle) }

    /// Ends this rest, and every one after it.
    func signalForGood() { hangar_wake_up_for_good(handle) }

    /// Wakes the thread from the rest that it is in, or else from its next one.
    func signal() { hangar_wake_up_once(handle) }

    func wait(_ seconds: Double) { hangar_wake_up_wait(handle, seconds) }
}
