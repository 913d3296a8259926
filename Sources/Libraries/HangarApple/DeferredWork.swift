// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS)
    import BackgroundTasks
    import HangarLifecycle

    /// Work that the system runs when it suits it, as a `BGProcessingTask`, perhaps in a later launch.
    ///
    /// ```swift
    /// let cleanUp = DeferredWork(identifier: "com.example.clean-up") { try FileManager.default.removeItem(at: address) }
    /// try cleanUp.schedule()
    /// ```
    @available(iOSApplicationExtension, unavailable)
    @MainActor public struct DeferredWork {
        private let identifier: String

        /// Registers the work. Do that once for each identifier, before the app has finished launching. `Info.plist`
        /// must list the identifier under `BGTaskSchedulerPermittedIdentifiers`, and have the `processing` background mode.
        ///
        /// The work runs off the main actor, and is cancelled if the system takes its time back. It is not tried again
        /// unless it is scheduled again.
        public init(identifier: String, work: @escaping @Sendable () async throws -> Void) {
            self.identifier = identifier
            BGTaskScheduler.shared.register(forTaskWithIdentifier: identifier, using: .main) { task in
                nonisolated(unsafe) let task: BGTask = task
                MainActor.assumeIsolated {
                    let time = ProcessingTime(task)
                    _ = BackgroundTaskRunner(source: time).start(identifier) {
                        try await work()
                        await time.noteSuccess()
                    }
                }
            }
        }

        /// Asks for a run, in place of any that is pending. Throws `BGTaskScheduler.Error` if the system refuses.
        public func schedule(needsNetwork: Bool = false) throws {
            let request = BGProcessingTaskRequest(identifier: identifier)
            request.requiresNetworkConnectivity = needsNetwork
            try BGTaskScheduler.shared.submit(request)
        }
    }

    @MainActor private final class ProcessingTime: BackgroundTimeSource {
        let remaining: Duration? = nil
        private let task: BGTask
        private var succeeded: Bool = false

        init(_ task: BGTask) {
            self.task = task
        }

        func noteSuccess() { succeeded = true }

        func begin(named name: String, onExpiry: @escaping @MainActor @Sendable () -> Void) -> Int? {
            // The system names no queue for this handler, and the task must have ended when it returns.
            task.expirationHandler = { @Sendable in
                if Thread.isMainThread {
                    MainActor.assumeIsolated(onExpiry)
                } else {
                    DispatchQueue.main.sync { MainActor.assumeIsolated(onExpiry) }
                }
            }
            return 0
        }

        func end(_ token: Int) { task.setTaskCompleted(success: succeeded) }
    }
#endif
