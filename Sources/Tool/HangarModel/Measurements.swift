/// What a thread was doing. The monitor and spindump measure it; for MetricKit it is inferred from the innermost frames.
package enum ThreadState: String, CaseIterable, Sendable {
    case running
    /// Ready to run, and waiting for a CPU.
    case starved
    case blockedOnLock, blockedOnFile, blockedOnNetworkOrIPC, asleep
    /// In the kernel, for a reason that is not known.
    case blocked
}

/// What hung, where that was not the main thread of an app with an interface.
package enum Executor: String, CaseIterable, Sendable {
    case mainActor, queue, loop, actor, pool
}

/// A steady rise of the footprint.
package struct Growth: Equatable, Sendable {
    /// Bytes.
    package let from: Double
    package let to: Double
    package let seconds: Double
    /// Until the limit would be reached at this rate.
    package var secondsLeft: Double?
    /// The bytes by which it grew while each `key=value` was set.
    package var labels: [String: Double] = [:]

    package init(from: Double, to: Double, seconds: Double) {
        self.from = from
        self.to = to
        self.seconds = seconds
    }

    package var rankedLabels: [(key: String, value: Double)] {
        labels.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
    }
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
    package var executor: Executor?
    package var growth: Growth?
    /// Why the app expected this wait, which then counts for no cause.
    package var expectation: String?
    /// Whether the hang had not ended when it was written.
    package var isOngoing: Bool = false
    /// The stacks of the thread that held the mutex.
    package var lockHolder: CallTree?

    package init() {}
}
