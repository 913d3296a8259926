/// What grants time to finish work: `ShutdownGracePeriod`, or on iOS `HangarApple`'s `ApplicationBackgroundTime`.
///
/// ```swift
/// let source: any BackgroundTimeSource = ShutdownGracePeriod(.seconds(30))
/// let runner = BackgroundTaskRunner(source: source)
/// ```
@MainActor public protocol BackgroundTimeSource {
    /// The time left before tasks expire, or nil while nothing limits it.
    var remaining: Duration? { get }

    /// Returns a token that no other open task has, or nil to refuse. `onExpiry` is called later, if time runs out
    /// before the task has ended.
    func begin(named name: String, onExpiry: @escaping @MainActor @Sendable () -> Void) -> Int?

    /// Called exactly once for each token.
    func end(_ token: Int)
}
