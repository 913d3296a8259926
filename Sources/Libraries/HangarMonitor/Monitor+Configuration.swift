import HangarPlatform

extension Monitor {
    /// A monitor's settings. Its handlers are called on a background queue.
    ///
    /// ```swift
    /// var configuration = Monitor.Configuration()
    /// configuration.hangThreshold = .milliseconds(50)
    /// let monitor = Monitor.start(directory: "reports", configuration: configuration)
    /// ```
    public struct Configuration: Sendable {
        /// These name the release in every report. Unless set, they are the main bundle's on Apple's systems; on Linux, the
        /// program's name, `HANGAR_APP_VERSION`, and the start of its build id.
        public var app: String?
        public var version: String?
        public var build: String?
        /// An id for this copy of the program, by which Hangar counts the installs that a cause reaches. Every report in the
        /// folder has it. Leave it unset where `HangarUpload` sends the reports, since that sends an id of its own.
        public var installID: String?

        /// A main thread that is parked for good is no hang. Turn this off in a program that does long work there on purpose.
        public var watchesMainActor: Bool = true
        /// Turn it off in a program that fills the pool with long computations on purpose.
        public var watchesCooperativePool: Bool = true
        /// Stalls from this length are reported, down to 10 ms. The hang rate counts from 250 ms whatever this is. Below
        /// that, the monitor looks more often in proportion.
        public var hangThreshold: Duration = .milliseconds(250)
        /// Called once for each hang, when it has ended. An expected wait is none.
        public var onHang: (@Sendable (Hang) -> Void)?
        /// Past this many bytes of reports, the oldest are removed.
        public var folderSizeLimit: Int = 20_000_000
        /// A summary is also written when the run ends. `hangar compare` expects about one a day.
        public var summaryInterval: Duration = .seconds(86_400)

        /// The share of one core, averaged over `cpuWindow`, above which the busiest threads' stacks are reported.
        /// With nil, none are.
        public var cpuLimit: Double? = 0.5
        public var cpuWindow: Duration = .seconds(180)

        /// The share of the memory limit at which `onMemoryWarning` is called.
        public var memoryWarningLevel: Double = 0.85
        /// Gets the footprint and its limit in bytes, each time that the footprint rises past the level.
        public var onMemoryWarning: (@Sendable (_ footprint: UInt64, _ limit: UInt64) -> Void)?
        /// Where the memory counters are, on Linux, if not in this process's own cgroup.
        package var cgroupDirectory: URL?

        /// Called soon after the start, for each run that has used the folder and ended since the last start.
        public var onPreviousExit: (@Sendable (PreviousExit) -> Void)?
        /// Gets a sentence on what went wrong, such as a full disk. The program runs on.
        public var onTrouble: (@Sendable (String) -> Void)?

        public init() {}
    }
}
