import CHangarSystem

/// Something that can hang. Once it has been handed to the watcher, only the watcher's thread uses it.
protocol Pulse: AnyObject {
    var name: String { get }
    var place: ReportFile.Place { get }

    /// Takes in what has happened since the last look, and pings if that is needed.
    func read(at now: Double, in process: ProcessView) -> Beat

    /// The threads that hold up the stall that is open. There are none where that cannot be told.
    func threads(in process: ProcessView) -> [HangarThread]

    /// What else is known of the stall that is open.
    var context: StallContext { get }

    /// Returns whether the watcher may sleep for long, in which case a signal will wake it when there is need.
    func allowsSleep(until wakeUp: WakeUpSignal) -> Bool
}

/// What one look at a pulse found.
struct Beat {
    /// A stall that has ended since the last look, however short.
    var ended: (span: Range<Double>, context: StallContext)?
    /// The start of a stall that may be open.
    var waitingSince: Double?
    /// Whether that stall has lasted long enough to be sampled.
    var isOverdue: Bool = false
    /// Set once the watch is over, to the last moment that counts.
    var closedAt: Double?
}

/// What decides whether a stall is the fault of the thing that was watched.
struct StallContext {
    /// Whether work of the app's own is known, or must be presumed, to be waiting behind the stall.
    var keepsWorkWaiting: Bool = true
    var hasEverAnswered: Bool = true
    /// Whether a stall in which no thread was seen at work is a wait for a thread, and so the pool's.
    var borrowsThread: Bool = false
    /// Whether another pulse's hang covers most of it, with the same stacks.
    var isReportedElsewhere: Bool = false
}
