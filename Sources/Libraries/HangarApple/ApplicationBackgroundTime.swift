// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS)
    import HangarLifecycle
    import UIKit

    /// `UIApplication`'s background time, for a `BackgroundTaskRunner`.
    ///
    /// ```swift
    /// let runner = BackgroundTaskRunner(source: ApplicationBackgroundTime())
    /// ```
    @available(iOSApplicationExtension, unavailable)
    @MainActor public struct ApplicationBackgroundTime: BackgroundTimeSource {
        public init() {}

        public var remaining: Duration? {
            // In the foreground it is the greatest Double, which would overflow a Duration.
            let seconds: TimeInterval = UIApplication.shared.backgroundTimeRemaining
            return seconds < 86_400 ? .seconds(seconds) : nil
        }

        public func begin(named name: String, onExpiry: @escaping @MainActor @Sendable () -> Void) -> Int? {
            let task: UIBackgroundTaskIdentifier = UIApplication.shared.beginBackgroundTask(
                withName: name, expirationHandler: onExpiry)
            return task == .invalid ? nil : task.rawValue
        }

        public func end(_ token: Int) {
            UIApplication.shared.endBackgroundTask(UIBackgroundTaskIdentifier(rawValue: token))
        }
    }
#endif
