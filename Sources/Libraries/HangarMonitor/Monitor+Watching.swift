import HangarPlatform

extension Monitor {
    /// One thing that is watched. The watch goes on whether or not this is kept.
    ///
    /// ```swift
    /// let watch = Monitor.start(directory: "reports").watch(DispatchQueue(label: "database"))
    /// watch.stop()
    /// ```
    public struct Watch: Sendable {
        let pinger: Pinger?

        /// Once this returns, the monitor does not touch what was watched. Later calls do nothing.
        public func stop() { pinger?.closeAndWait() }
    }

    /// A hang that has ended, as `onHang` gets it.
    ///
    /// ```swift
    /// var configuration = Monitor.Configuration()
    /// configuration.onHang = { print($0.watched, "hung for", $0.duration) }
    /// ```
    public struct Hang: Sendable {
        /// `main`, `cooperative pool`, or the name of a watch.
        public let watched: String
        public let duration: Duration
        public let labels: [String: String]
        /// Whether it is kept out of the hang rate for having happened in the background.
        public let isInBackground: Bool
    }

    /// Also watches a serial queue, under its label.
    @discardableResult
    public func watch(_ queue: DispatchQueue) -> Watch { watch(queue.label) { queue.async(execute: $0) } }

    /// Also watches an actor, under its type's name unless another is given. It does not keep the actor alive, and the
    /// watch ends with it.
    @discardableResult
    public func watch<Watched: Actor>(_ actor: Watched, name: String? = nil) -> Watch {
        watch(name ?? "\(Watched.self)") { [weak actor] work in
            guard let actor else { return }
            // A higher priority would pass the jobs that are waiting.
            Task.detached(priority: .medium) { await Self.run(work, on: actor) }
        }
    }

    /// Also watches an executor or event loop.
    ///
    /// `schedule` must return at once, and have its argument run there after the work that is already waiting. The watch
    /// ends by itself when the loop's thread ends, or when the argument is let go of without having run.
    @discardableResult
    public func watch(_ name: String, schedule: @escaping @Sendable (@escaping @Sendable () -> Void) -> Void) -> Watch {
        Watch(pinger: session?.watcher.watch(name, schedule: schedule))
    }

    /// Stops every watch that has this name.
    public func stopWatching(_ name: String) { session?.watcher.stopWatching(name) }

    private static func run(_ work: @Sendable () -> Void, on actor: isolated any Actor) { work() }
}
