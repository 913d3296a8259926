import HangarLifecycle
import HangarPlatform

/// Catches hangs in a running program, and says at the next start how this run ended.
///
/// ```swift
/// let monitor = Monitor.start(directory: reports)
/// ```
///
/// `hangar report` reads that folder. A monitor may be used from any thread, and runs until `stop()` or the program's
/// exit, whether or not it is kept.
public final class Monitor: Sendable {
    /// Nil where monitoring is turned off.
    let session: MonitorSession?

    private init(session: MonitorSession?) {
        self.session = session
    }

    /// Starts watching the main actor and the cooperative pool. It never fails: trouble goes to the configuration's `onTrouble`.
    ///
    /// With `HANGAR_MONITOR=off` in the environment, the result does nothing at all.
    @discardableResult
    public static func start(directory: URL, configuration: Configuration = Configuration()) -> Monitor {
        start(directory: directory.path, configuration: configuration)
    }

    /// Starts with the folder at a path.
    @discardableResult
    public static func start(directory: String, configuration: Configuration = Configuration()) -> Monitor {
        let setting = environmentVariable("HANGAR_MONITOR")?.lowercased()
        guard !["off", "0", "false", "no"].contains(setting) else { return Monitor(session: nil) }
        return Monitor(
            session: MonitorSession.start(folder: directory, configuration: configuration, lifecycle: .shared))
    }

    /// Writes what is pending and the run's summary, and counts the run as having ended normally. It waits for the disk
    /// for 2 s at most. The program's exit calls it too.
    public func stop() { session?.stop() }

    /// Marks a wait that is no fault, such as for a system prompt. A hang that it explains is reported with this reason,
    /// and counts in no rate and for no cause. There is no `async` form, since an `await` blocks no thread.
    public func expectingWait<Result>(_ reason: String, _ body: () throws -> Result) rethrows -> Result {
        let wait = session?.annotations.beginWait(reason)
        defer { if let wait { session?.annotations.endWait(wait) } }
        return try body()
    }

    /// Records the time since the process began as its launch time. Only the first call counts, and none does after a
    /// launch that the system prewarmed or made in the background.
    public func markLaunched() { session?.summaryBuilder.markLaunched() }

    /// Records the time since the program left the background as a resume time. Only the first call after that counts.
    public func markResumed() { session?.summaryBuilder.markResumed() }

    /// Puts a report from elsewhere, such as a MetricKit payload, into the folder.
    package func save(_ payload: Data, prefix: String) {
        session?.reportWriter.save(payload, as: "\(prefix)-\(UUID()).json")
    }
}
