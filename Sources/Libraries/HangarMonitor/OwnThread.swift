import CHangarSystem
import HangarPlatform

/// A thread of the monitor's, which takes none of the app's signals.
final class OwnThread {
    private let body: () -> Void

    private init(_ body: @escaping () -> Void) {
        self.body = body
    }

    /// The thread leaves the group when it ends. Returns false if the system has no thread to give.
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
