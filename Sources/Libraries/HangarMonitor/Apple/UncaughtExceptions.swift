// Untried: type-checked against our own declarations of the SDK, and never run.
#if canImport(Darwin)
    import CHangarSystem
    import HangarPlatform

    /// By the time an uncaught exception aborts the process, its stack has been unwound. This keeps where it was thrown.
    enum UncaughtExceptions {
        private typealias Handler = @convention(c) (NSException) -> Void

        private static let state = Locked<(isFollowing: Bool, previous: Handler?)>((false, nil))

        static func follow() {
            guard !state.with({ $0.isFollowing.testAndSet() }) else { return }
            state.with { $0.previous = NSGetUncaughtExceptionHandler() }
            NSSetUncaughtExceptionHandler { UncaughtExceptions.note($0) }
        }

        private static func note(_ exception: NSException) {
            let addresses = exception.callStackReturnAddresses.map(\.uint64Value)
            let message = "Uncaught \(exception.name.rawValue): \(exception.reason ?? "no reason")"
            hangar_crash_note_exception(message, addresses, addresses.count)
            state.with { $0.previous }?(exception)
        }
    }
#endif
