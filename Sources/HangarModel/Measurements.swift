/// What a thread was doing. The monitor and spindump measure it; for MetricKit it is inferred from the innermost frames.
package enum ThreadState: String, CaseIterable, Sendable {
    case running
    /// Ready to run, and waiting for a CPU.
    case starved
    case blockedOnLock, blockedOnFile, blockedOnNetworkOrIPC, asleep
    /// In the kernel, for a reason that is not known.
    case blocked
}

/// What the monitor or spindump saw of an event beside its stacks.
package struct Measurements: Equatable, Sendable {
    package struct Call: Equatable, Sendable {
        package let name: String
        /// The file or socket.
        package let target: String?
        package let seconds: Double

        package init(name: String, target: String?, seconds: Double) {
            self.name = name
            self.target = target
            self.seconds = seconds
        }
    }

    /// Seconds; all three are known or none is.
    package var running: Double?
    package var blocked: Double?
    package var starved: Double?
    /// The share of the thread's samples in which it waited for a page of memory to be read in.
    package var pagingShare: Double = 0
    /// Longest first.
    package var calls: [Call] = []
    package var labels: [String: String] = [:]
    /// The name of the queue or loop that hung.
    package var watched: String?
    /// Why the app expected this wait, which then counts for no cause.
    package var expectation: String?
    /// Whether the hang had not ended when it was written.
    package var isOngoing: Bool = false
    /// The stacks of the thread that held the mutex.
    package var lockHolder: CallTree?

    package init() {}
}
