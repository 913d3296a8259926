// Untried: type-checked against our own declarations of the SDK, and never run.
#if canImport(Darwin)
    import HangarPlatform

    /// Tells a pinger of each turn of the main run loop, in the common modes, which modal panels and tracking are among.
    enum MainRunLoop {
        /// Starts telling the pinger, until the result is called.
        static func follow(for pinger: Pinger) -> @Sendable () -> Void {
            let awake: CFRunLoopActivity = [.entry, .beforeTimers, .beforeSources, .afterWaiting, .exit]
            // The loop counts as asleep only after every other observer has run, such as the one that commits a frame.
            nonisolated(unsafe) let observers = [
                observe(awake, order: .min) { pinger.noteTurn(isAsleep: false) },
                observe(.beforeWaiting, order: .max) { pinger.noteTurn(isAsleep: true) },
            ]
            return { for observer in observers { CFRunLoopObserverInvalidate(observer) } }
        }

        private static func observe(
            _ activities: CFRunLoopActivity, order: CFIndex, _ body: @escaping @Sendable () -> Void
        ) -> CFRunLoopObserver? {
            let observer = CFRunLoopObserverCreateWithHandler(nil, activities.rawValue, true, order) { _, _ in body() }
            CFRunLoopAddObserver(CFRunLoopGetMain(), observer, .commonModes)
            return observer
        }
    }
#endif
