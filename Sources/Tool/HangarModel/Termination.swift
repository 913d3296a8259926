package enum ExitReason: String, CaseIterable, Sendable {
    case normal, abnormal, badAccess, illegalInstruction, watchdog, memoryLimit, cpuLimit, memoryPressure
    case fileLock, taskTimeout, fetchTimeout, urlSessionTimeout, thermal
    case voip, cachePurge, resourceLimit, forceQuit, codeSigning, vnodeLimit, idleExit, unknown
}

/// How sure an exit's reason is.
package enum Basis: String, Sendable {
    case reported, inferred, unknown
}

/// What the system recorded about the end of a process.
package struct Termination: Equatable, Sendable {
    package struct Watchdog: Equatable, Sendable {
        /// What the app was asked to do, such as `scene-update`.
        package var event: String?
        package var allowance: Double?
        /// Whether the allowance was of CPU time, and not of time on the clock.
        package var isOfCPUTime: Bool
        package var visibility: String?
        /// The app's share of the device's CPU during the allowance.
        package var appCPUPercent: Double?

        package init(
            event: String? = nil, allowance: Double? = nil, visibility: String? = nil, appCPUPercent: Double? = nil,
            isOfCPUTime: Bool = false
        ) {
            self.isOfCPUTime = isOfCPUTime
            self.event = event
            self.allowance = allowance
            self.visibility = visibility
            self.appCPUPercent = appCPUPercent
        }
    }

    /// The signal's number, as Darwin has it.
    package var signal: Int?
    package var machException: Int?
    package var machCode: UInt64?
    /// Such as `SIGNAL` or `FRONTBOARD`. It gives `code` its meaning.
    package var namespace: String?
    package var code: UInt64?
    /// A reason that the report gives by name.
    package var statedReason: ExitReason?
    /// Jetsam's word for it, such as `per-process-limit`.
    package var jetsamReason: String?
    /// What the reason was inferred from, where nothing reported it.
    package var inference: String?
    package var watchdog: Watchdog?
    /// The system's description of the memory around a bad access.
    package var memoryRegion: String?
    /// Whether the report says in words that the thread's stack was used up.
    package var isOutOfStack: Bool = false
    /// An uncaught Objective-C exception. Its message may hold what a user typed.
    package var exceptionName: String?
    package var exceptionMessage: String?
    /// The report's own words for the ending, such as a fatal error's text or a kill's description.
    package var message: String?
    /// Whether the blamed thread is known to have had a part in a kill, after which a stack usually shows a bystander:
    /// it made the allocation that crossed the memory limit, or it was using the locked file.
    package var singlesOutThread: Bool = false
    /// Whether the report has an exception's backtrace.
    package var hasExceptionStack: Bool = false

    package init(signal: Int? = nil, machException: Int? = nil, code: UInt64? = nil, statedReason: ExitReason? = nil) {
        self.signal = signal
        self.machException = machException
        self.code = code
        self.statedReason = statedReason
    }

    /// The code decides first: a kill can carry any exception type, and a signal of its own.
    package var reason: ExitReason { codedReason ?? statedReason ?? signalledReason }

    package var basis: Basis {
        if reason == .unknown, message == nil { return .unknown }
        return inference == nil ? .reported : .inferred
    }

    /// Whether jetsam, which keeps the system's memory and other resources from running out, ended the process.
    package var isByJetsam: Bool { jetsamReason != nil || namespace == "JETSAM" }

    /// Whether a reporter files it under the watchdog only because it could rule out the other endings that it knows.
    package var isCalledWatchdog: Bool { inference != nil && watchdog != nil && reason == .unknown }

    /// AppKit catches some exceptions and carries on, so a backtrace in a report of another fault may be an old one.
    package var isUncaughtException: Bool {
        (hasExceptionStack || exceptionName != nil) && [.abnormal, .illegalInstruction].contains(reason)
    }

    package var kind: Kind {
        switch reason {
        // A page with a bad signature faults in the thread that touches it.
        case .codeSigning where machException == 1: .crash
        case .abnormal, .badAccess, .illegalInstruction: .crash
        case .watchdog: .watchdog
        case .memoryLimit, .memoryPressure: .memory
        case .cpuLimit: .cpu
        case .unknown where isCalledWatchdog: .watchdog
        case .unknown: signal == 9 || inference != nil || isByJetsam ? .kill : .crash
        default: .kill
        }
    }

    /// Whether the stack shows what ended the process. After other kills it shows a bystander.
    package var stackShowsCause: Bool {
        switch reason {
        case .memoryLimit, .fileLock: singlesOutThread
        case .memoryPressure, .thermal, .cachePurge, .forceQuit, .vnodeLimit, .idleExit: false
        case .unknown: kind == .crash
        default: true
        }
    }

    private var codedReason: ExitReason? {
        switch (namespace, code) {
        // Before iOS 13 a background task that ran out of time had this code too.
        case (_, 0x8bad_f00d): statedReason == .taskTimeout ? .taskTimeout : .watchdog
        case (_, 0xdead_10cc): .fileLock
        case (_, 0xc000_10ff): .thermal
        case (_, 0xbaad_ca11), (_, 0xbad2_2222): .voip
        case (_, 0xbadd_d15c): .cachePurge
        case (_, 0x2182_bad2), (_, 0xc51b_ad02), (_, 0xc51b_ad03): .taskTimeout
        case (_, 0x2182_bad3): .urlSessionTimeout
        case (_, 0x2182_bad4): .fetchTimeout
        case (_, 0xd00d_2bad), (_, 0xc51b_ad01): .resourceLimit
        case (_, 0xdead_fa11): .forceQuit
        case ("CODESIGNING", _): .codeSigning
        case ("WATCHDOG", _): .watchdog
        // The numbers are XNU's JETSAM_REASON values. 10 has changed its meaning between versions.
        case ("JETSAM", 3): .vnodeLimit
        case ("JETSAM", 9): .idleExit
        case ("JETSAM", 100): .cpuLimit
        case ("JETSAM", 2), ("JETSAM", 7): .memoryLimit
        case ("JETSAM", 4), ("JETSAM", 5), ("JETSAM", 6), ("JETSAM", 11), ("JETSAM", 12), ("JETSAM", 13),
            ("JETSAM", 14):
            .memoryPressure
        default: nil
        }
    }

    private var signalledReason: ExitReason {
        let signal = signal ?? (namespace == "SIGNAL" ? code.map { Int(clamping: $0) } : nil)
        return switch (machException, signal) {
        // EXC_RESOURCE keeps the resource in its code's top three bits, and 3 is memory.
        case (11, _): machCode.map { $0 >> 61 } == 3 ? .memoryLimit : .resourceLimit
        case (1, _), (_, 10), (_, 11): .badAccess
        case (2, _), (_, 4): .illegalInstruction
        case (3, _), (6, _), (12, _): .abnormal
        case (_, 9), (_, 0), (_, nil): exceptionName == nil ? .unknown : .abnormal
        default: .abnormal
        }
    }
}
