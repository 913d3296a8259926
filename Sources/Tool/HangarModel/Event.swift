package enum Kind: String, CaseIterable, Comparable, Sendable {
    case hang, launch, cpu, diskWrite, crash, watchdog, memory, kill, profile
    /// A hang that no user waited for, and that the hang rate leaves out.
    case backgroundHang
    /// The monitor saw the footprint rise steadily.
    case growth
    /// Memory that nothing can reach any more, as `leaks` finds it.
    case leak

    /// The ways of ending that metric payloads count, and that diagnostics describe.
    package static let countedExits: [Kind] = [.crash, .watchdog, .memory]

    /// What an event of this kind weighs in.
    package var unit: Unit {
        switch self {
        case .hang, .backgroundHang, .launch, .cpu: .seconds
        case .diskWrite, .leak: .bytes
        case .crash, .watchdog, .memory, .kill, .growth: .events
        case .profile: .samples
        }
    }

    package static func < (left: Kind, right: Kind) -> Bool {
        left != right && allCases.first { $0 == left || $0 == right } == left
    }
}

package enum Unit: String, Sendable {
    case seconds, bytes, events, samples
    case secondsPerHour, millisecondsPerSecond, count, percent, bars
    /// A fraction of all that one build had of a kind.
    case share
}

/// Something that went wrong once, with its stacks.
package struct Event: Sendable {
    package var kind: Kind
    package var context: Context
    package var date: Timestamp?
    /// Where a payload gives only a period in which the event happened, the last second of that period.
    package var lastDate: Timestamp?
    /// The same for every copy of a MetricKit diagnostic, whether it was saved alone or in a payload.
    package var fingerprint: UInt64?
    package var install: Install?
    /// Its `Report.serial`, by which a user can ask for it again. A source sets it as it hands the event out.
    package var serial: Int64?
    /// How long the hang or launch lasted, or how much CPU time a CPU report covers.
    package var duration: Double?
    /// The stretch over which a CPU report's time was used.
    package var sampledDuration: Double?
    package var bytesWritten: Double?
    /// Its size where that is none of the above: a leak's bytes, or a signature's share.
    package var statedWeight: Double?
    package var termination: Termination?
    /// The system's own word for a hang, such as `Main Runloop Hang`.
    package var hangType: String?
    /// The app's signposts around the event, as `category: name`.
    package var signposts: [String] = []

    package var measurements: Measurements?
    package var particulars: Particulars?

    package var binaries: [Binary] = []
    package var names: [CarriedName] = []
    /// One tree a thread, or a single tree where the report does not tell threads apart.
    package var threads: [CallTree] = []
    /// The thread that crashed or hung.
    package var blamedThread: Int?

    package init(kind: Kind, context: Context, date: Timestamp? = nil) {
        self.kind = kind
        self.context = context
        self.date = date
    }

    /// Of two copies of one diagnostic, the one with the higher rank counts.
    package var rank: Report.Rank { Report.Rank(install: install, labels: context.labels) }

    /// Whether the threads are as they stood when the process ended, and not samples taken before that.
    package var showsLastMoment: Bool { termination != nil && particulars?.limit == nil }

    /// The stacks in which to look for causes. By the time an uncaught exception ends the process, the thread has left
    /// the place where it was thrown.
    package var treeToBlame: CallTree {
        if termination?.isUncaughtException == true { return particulars?.exceptionStack ?? tree }
        return fileLockHolder ?? tree
    }

    /// The blamed thread's stacks or, for sampled events that blame none, those of all threads.
    package var tree: CallTree {
        if let blamedThread { return threads[blamedThread] }
        if threads.count == 1 { return threads[0] }
        return termination == nil ? threads.reduce(into: CallTree()) { $0.append($1) } : CallTree()
    }

    /// How much of the event is in none of its trees, in the unit of their samples.
    package var unplacedSamples: Double { unsampledCPUTime ?? particulars?.unplacedSamples ?? 0 }

    /// The seconds of a monitor's CPU report that its stacks do not cover. Nil for other sources, whose samples are not seconds.
    package var unsampledCPUTime: Double? {
        guard kind == .cpu, context.source == .monitor, let duration, tree.samples > 0 else { return nil }
        return max(duration - tree.samples, 0)
    }

    /// What hung, unless that was an app's main thread. The monitor does not say it for a main thread, and its first
    /// version gave only a name for anything else.
    package var executor: Executor? {
        guard let watched = measurements?.watched else { return nil }
        if let executor = measurements?.executor { return executor }
        guard watched == "main" else { return .queue }
        return context.os?.platform == "Linux" ? .mainActor : nil
    }

    /// What the report itself says of why the process ended. It may hold what a user typed.
    package var message: String? { termination?.exceptionMessage ?? termination?.message }

    package var unit: Unit { context.source.unit(of: kind) }

    /// The event's size in its unit, where the report states it.
    package var weight: Double? {
        if let statedWeight { return statedWeight }
        return switch unit {
        case .seconds: duration
        case .bytes: bytesWritten
        case .samples: tree.samples + unplacedSamples
        default: 1
        }
    }
}
