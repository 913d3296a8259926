import CHangarSystem

/// Ends the rest of one of the monitor's threads early.
final class Bell: @unchecked Sendable {
    private let handle: OpaquePointer = hangar_bell_make()

    deinit { hangar_bell_free(handle) }

    /// Ends this rest, and every one after it.
    func ring() { hangar_bell_ring(handle) }

    /// Ends one rest.
    func nudge() { hangar_bell_nudge(handle) }

    func wait(_ seconds: Double) { hangar_bell_wait(handle, seconds) }
}
