import CHangarSystem

/// What one of the monitor's threads sleeps on, so that another thread can wake it early.
final class WakeUpSignal: @unchecked Sendable {
    private let handle: OpaquePointer = hangar_wake_up_make()

    deinit { hangar_wake_up_free(handle) }

    /// Ends this wait, and every one after it.
    func signalForGood() { hangar_wake_up_for_good(handle) }

    /// Ends the wait that is under way, or else the next one.
    func signal() { hangar_wake_up_once(handle) }

    func wait(_ seconds: Double) { hangar_wake_up_wait(handle, seconds) }
}
