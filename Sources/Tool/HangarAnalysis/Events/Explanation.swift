import HangarModel

/// Why a process ended, in plain words.
package enum Explanation {
    /// A few words that are the same for every report of one ending.
    package static func headline(_ ending: Termination, sign: StackSign? = nil) -> String {
        if case .failedCheck(let check) = sign { return "a failed Swift check: \(check)" }
        if case .wrongExecutor = sign { return "code that ran off its actor or queue" }
        return switch ending.reason {
        case .watchdog where ending.inference != nil: "killed during a hang"
        case .watchdog: "killed by the watchdog" + (ending.watchdog?.event.map { " during \($0)" } ?? "")
        case _ where ending.isUncaughtException: "an uncaught \(ending.exceptionName ?? "exception")"
        case .badAccess: ending.isOutOfStack ? "a stack overflow" : "a bad memory access"
        case .illegalInstruction where ending.message != nil: "a failed runtime check"
        case .illegalInstruction: "an illegal instruction"
        case .codeSigning where ending.kind == .crash: "an invalid code signature"
        case .abnormal where ending.namespace == "TCC": "a privacy violation"
        case .abnormal where ending.namespace == "DYLD": "a missing library or symbol"
        case .abnormal where ending.isTrap: "a failed runtime check"
        case .abnormal where ending.isAbort: "an abort"
        case .abnormal: ending.signal.map { SystemCodes.signal($0).name } ?? "an abnormal exit"
        case .unknown where ending.jetsamReason != nil: "killed by jetsam (\(ending.jetsamReason ?? ""))"
        case .unknown where ending.hasKillCode:
            "killed" + (ending.namespace.map { " by \($0)" } ?? "")
                + " with the code 0x\(String(ending.code ?? 0, radix: 16))"
        case .unknown: ending.kind != .crash ? "killed for a reason that is not recorded" : "an unrecorded fault"
        default: ending.reason.phrase
        }
    }

    /// What happened, the evidence, and what to do. `cycle` lists the functions that repeat, after a stack overflow.
    /// `facts` are further evidence. The report's own message leads, since it says more than any list of guesses.
    package static func paragraphs(
        _ ending: Termination, cycle: String? = nil, sign: StackSign? = nil, facts: [String] = []
    ) -> [String] {
        if let inference = ending.inference {
            let guess: String? = ending.reason == .unknown ? nil : "So it was probably \(headline(ending))."
            return [inference, guess, ending.reason == .watchdog ? nil : remedy(ending)].compactMap(\.self)
        }
        let isQuotedInMeaning =
            ending.isUncaughtException && ending.exceptionMessage != nil && cycle == nil && sign == nil
        let words = isQuotedInMeaning ? nil : ending.exceptionMessage ?? ending.message
        let message = words.map { sentence("The report says: \($0)") }
        if let cycle {
            let meaning = "The app probably ran out of stack, in recursion through \(cycle)."
            return [message, meaning, evidence(ending)].compactMap(\.self) + facts
        }
        let shown = sign.map { account(of: $0, ending) }
        let told = [message, shown?.meaning ?? meaning(ending), evidence(ending)]
        return (told + facts + [shown == nil ? remedy(ending) : shown?.remedy]).compactMap(\.self)
    }

    /// Ends the text with a full stop, unless the message that it quotes has brought its own.
    private static func sentence(_ text: String) -> String {
        text.last.map(".!?".contains) == true ? text : text + "."
    }

    private static func account(of sign: StackSign, _ ending: Termination) -> (meaning: String, remedy: String?) {
        switch sign {
        case .failedCheck: return ("The app crashed on \(headline(ending, sign: sign)).", nil)
        case .wrongExecutor(let isNamed):
            let meaning =
                isNamed
                ? "The app crashed because code ran off its actor or queue: a check of that failed."
                : "The app probably crashed because code ran off its actor or queue, going by library names alone."
            return (
                meaning,
                "A closure that is written inside an actor is isolated to it, and a framework may call it on another "
                    + "queue. Make the closure @Sendable or its function nonisolated, and hop back with a Task."
            )
        case .idleMainThread:
            let kill = ending.watchdog.map(watchdog) ?? "The watchdog killed the app."
            let doubt = ending.watchdog?.event == nil ? "" : "Any stall was over by then. "
            return (
                "\(kill) Its main thread was idle in its run loop, so the stack does not show the cause.",
                "\(doubt)Suspect a background task that never ended. \(endBackgroundTasks)"
            )
        }
    }

    private static let bystander: String = "The stack shows what was running, not what is at fault."

    private static let endBackgroundTasks: String =
        "End every background task, in its expiration handler too, and keep that handler quick. "
        + "HangarKit's BackgroundTaskRunner ends each one."

    /// XNU's JETSAM_REASON values for a system that is short of memory.
    private static let pressures: [UInt64: String] = [
        4: "free pages ran short", 5: "a process was thrashing", 6: "the file cache was thrashing",
        11: "the memory compressor was thrashing", 12: "the memory compressor was full", 13: "swap space was low",
        14: "the system was under sustained memory pressure",
    ]

    private static func meaning(_ ending: Termination) -> String {
        switch ending.reason {
        case .watchdog: return watchdog(ending.watchdog ?? Termination.Watchdog())
        case _ where ending.isUncaughtException:
            return sentence(
                "The app crashed on \(headline(ending))" + (ending.exceptionMessage.map { ": \($0)" } ?? ""))
        case .unknown where ending.isByJetsam:
            return "The system killed the app, for a reason that Hangar does not know to be about its memory."
        case .unknown where ending.message != nil:
            return ending.kind == .kill ? "The system killed the app for that." : "The app crashed on that."
        case .memoryPressure where ending.namespace == "JETSAM":
            let pressure = ending.code.flatMap { pressures[$0] }.map { ": \($0)" } ?? ""
            return "The app was \(ending.reason.phrase)\(pressure). \(bystander)"
        case .memoryLimit where ending.singlesOutThread:
            return "The app was \(ending.reason.phrase). The stack is of the allocation that crossed the limit, which "
                + "need not be the largest."
        case .fileLock where ending.singlesOutThread:
            return "The app was \(ending.reason.phrase). One thread was using a database or a coordinated file, and so "
                + "probably held the lock. The cause is taken from its stack."
        case .badAccess where ending.isOutOfStack, .illegalInstruction where ending.message != nil:
            return "The app crashed on \(headline(ending))."
        case .badAccess:
            return ending.faultedAtNull
                ? "The app crashed on reading or writing address 0: a null pointer."
                : "The app crashed on touching memory that it may not touch."
        case .illegalInstruction:
            return "The app crashed on an illegal instruction. On Intel, that is how a failed Swift runtime check ends."
        case .abnormal:
            if ending.namespace == "TCC" {
                return
                    "The app reached for private data, usually without the usage description that Info.plist needs for it."
            }
            if ending.namespace == "DYLD" { return "The app could not be loaded, for want of a library or a symbol." }
            if ending.message != nil { return "The app crashed on \(headline(ending))." }
            if ending.isTrap {
                return
                    "The app stopped at a failed runtime check: in Swift a nil force unwrap, an index out of range, an "
                    + "overflow, fatalError or a precondition; or a system library's own check."
            }
            return ending.isAbort
                ? "The app aborted, usually over an uncaught exception or a failed assertion."
                : "The app ended abnormally."
        case .unknown:
            if ending.hasKillCode {
                return "The system killed the app, with a code that Hangar does not know."
            }
            return ending.signal == 9
                ? "The system killed the app, and the report does not say why. That is no evidence of a memory problem."
                : "The app crashed, and the report does not say how."
        default:
            let outcome = "The app was \(ending.reason.phrase)."
            return ending.stackShowsCause || ending.jetsamReason != nil ? outcome : "\(outcome) \(bystander)"
        }
    }

    private static func watchdog(_ facts: Termination.Watchdog) -> String {
        let task: String =
            switch facts.event {
            case "process-launch": "launch"
            case "scene-create": "draw its first frame"
            case "scene-update": "update its interface"
            case "process-exit": "quit"
            default: "respond"
            }
        let limit: String =
            facts.allowance.map { "within \(plain($0)) s\(facts.isOfCPUTime ? " of CPU time" : "")" } ?? "in time"
        let setting: [String] = [facts.event, facts.visibility.map { "in the \($0.lowercased())" }].compactMap(\.self)
        var text: String = "The watchdog killed the app because it did not \(task) \(limit)"
        text += setting.isEmpty ? "." : " (\(setting.joined(separator: ", ")))."
        if let percent = facts.appCPUPercent, !facts.isOfCPUTime {
            text += " Meanwhile the app used \(plain(percent))% of the CPU, so it was probably "
            text += percent < 5 ? "waiting and not computing." : "computing, though not necessarily on the main thread."
        }
        return text
    }

    private static func evidence(_ ending: Termination) -> String? {
        let code: String? = ending.code.flatMap { code in
            let number: String = "termination code 0x\(String(code, radix: 16))"
            return ending.namespace == "SIGNAL" ? nil : number + (ending.namespace.map { " in \($0)" } ?? "")
        }
        let facts: [String] = [
            ending.signal.map(SystemCodes.signal).map { "\($0.name) (\($0.meaning))" },
            ending.machException.map(SystemCodes.machException).map { "\($0.name) (\($0.meaning))" }, code,
            ending.jetsamReason.map { "the jetsam reason \($0)" },
        ].compactMap(\.self)
        return facts.isEmpty ? nil : "The report gives \(facts.joined(separator: ", "))."
    }

    private static func remedy(_ ending: Termination) -> String? {
        switch ending.reason {
        case .watchdog where ending.watchdog?.event == "process-exit": "Do less on termination, and save state earlier."
        case .watchdog where ending.watchdog?.isOfCPUTime == true:
            "Do less work. Moving it to another thread saves none."
        case .watchdog: "Move the work off the main thread. The stack is one moment of the stall, not all of it."
        case .badAccess where ending.isOutOfStack: "Look for deep recursion, or for large values on a small stack."
        case .badAccess: "Look for a freed object, an unsafe pointer or a data race; the sanitizers find these."
        case .memoryLimit:
            "Lower the peak: downsample images, bound caches, and look for leaks. "
                + "HangarImages and HangarKit's Cache do the first two."
        case .memoryPressure:
            "Free caches on entering the background, and restore state at the next launch, "
                + "as HangarKit's Cache and RestorableState do."
        case .cpuLimit, .resourceLimit: "Do less at a time, or move the work to a BGProcessingTask."
        case .fileLock: "Release file and SQLite locks before suspension, or hold a background task until then."
        case .taskTimeout: endBackgroundTasks
        case .fetchTimeout, .urlSessionTimeout: "Call the completion handler on every path, and promptly."
        case .thermal: "Cut CPU and GPU work as ProcessInfo.thermalState rises."
        case .codeSigning: "Check the signatures of the app and of all that it loads, with codesign --verify --deep."
        case .vnodeLimit: "Close files when done with them. Any process may be at fault, since all share the limit."
        case .voip: "Report a call to CallKit for every VoIP push."
        default: nil
        }
    }

    private static func plain(_ number: Double) -> String { Int(exactly: number).map(String.init) ?? "\(number)" }
}

extension ExitReason {
    /// Worded to follow "The app was".
    fileprivate var phrase: String {
        switch self {
        case .memoryLimit: "killed for passing its memory limit"
        case .memoryPressure: "killed to free memory for others"
        case .cpuLimit: "killed for passing its CPU limit"
        case .fileLock: "killed for holding a file or SQLite lock while suspended"
        case .taskTimeout: "killed because a background task ran out of time"
        case .fetchTimeout: "killed because a background fetch ran out of time"
        case .urlSessionTimeout: "killed because background URL session work ran out of time"
        case .thermal: "killed because the device was too hot"
        case .voip: "killed for breaking the rules for VoIP apps"
        case .cachePurge: "killed so that its caches could be purged"
        case .resourceLimit: "killed for using too much of a system resource"
        case .vnodeLimit: "killed because the system had too many files open"
        case .idleExit: "ended because it was idle, which is routine"
        case .forceQuit: "quit by force"
        case .codeSigning: "killed over an invalid code signature"
        case .normal, .abnormal, .badAccess, .illegalInstruction, .watchdog, .unknown: "ended"
        }
    }
}
