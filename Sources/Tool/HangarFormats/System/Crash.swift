import HangarModel

/// What a crash report states, in JSON or in text, and what follows from that.
struct Crash {
    var identity: Identity
    var role: String?
    /// Such as `EXC_CRASH (SIGABRT)`. Reporters inside apps put only the signal here.
    var exceptionType: Line = []
    var exceptionSubtype: Line?
    var exceptionMessage: Line?
    var exceptionCode: UInt64?
    var exceptionName: String?
    var exceptionReason: String?
    /// The lines of the termination reason, which start with `Namespace …, Code …`.
    var termination: [Line] = []
    /// The report's "Application Specific Information".
    var information: [Line] = []
    var memoryRegion: String?
    /// Whether it says that it is not a crash.
    var isDisclaimed: Bool = false
    var isOutOfStack: Bool = false
    var threads: [WrittenThread] = []
    var crashedThread: Int?
    var exceptionStack: WrittenThread?

    /// The reports of real processes have a few hundred at most.
    static let threadLimit: Int = 20_000

    /// Lines that most reports have, whatever went wrong.
    private static let commonplaces: [String] = [
        "abort() called", "dyld3 mode", "dyld2 mode", "dyld4 config", "CoreSimulator ", "terminating with uncaught",
        "terminating due to uncaught", "*** Terminating app due to uncaught exception",
    ]

    /// How the system describes the memory at address 0.
    static let nullRegion: String = "0 is not in any region."

    static func check(threadCount: Int) throws(ReadError) {
        guard threadCount <= threadLimit else { throw .tooMany("threads", limit: threadLimit) }
    }

    func report() -> Report { identity.report([event()]) }

    func event() -> Event {
        var identity: Identity = identity
        for line in information { identity.note(line) }
        let ending: Termination = ending()
        // Old watchdog reports disclaim being crashes too, but then the process was killed. EXC_RESOURCE and EXC_GUARD
        // can have a termination code without one.
        let isSurvived: Bool = isDisclaimed && (ending.code == nil || [11, 12].contains(ending.machException))
        let kindIfSurvived: Kind = ending.kind == .cpu ? .cpu : .profile
        var event: Event = identity.event(isSurvived ? kindIfSurvived : ending.kind)
        event.termination = isSurvived ? nil : ending
        event.setStacks(threads, exception: exceptionStack)
        // The watchdog waits for the main thread, whichever thread the signal happened to reach.
        event.blamedThread = ending.reason == .watchdog && threads.first?.nodes.isEmpty == false ? 0 : crashedThread
        event.noteFileLockHolder()
        if ending.kind == .cpu { event.duration = cpuAllowance }
        event.particulars?.isSurvived = isSurvived
        event.particulars?.processState = role == "Unspecified" ? nil : role
        event.particulars?.messages = messages(for: ending, isSurvived: isSurvived)
        return event
    }

    private func ending() -> Termination {
        var ending = Termination()
        let words: [String] = exceptionType.split { $0.isSpace || "(),".utf8.contains($0) }.prefix(8).map(\.string)
        ending.read(reason: (termination + information).prefix(100).map(\.string).joined(separator: "\n"))
        if termination.isEmpty {
            // Before iOS 10 a kill had a type of this number, and its code among the exception's.
            ending.namespace = nil
            ending.code = words.first == "00000020" ? exceptionCode : nil
        }
        ending.signal = words.lazy.compactMap(SystemCodes.signal(named:)).first
        ending.machException = words.lazy.compactMap(SystemCodes.machException(named:)).first
        ending.machCode = exceptionCode
        ending.memoryRegion = memoryRegion
        ending.isOutOfStack = isOutOfStack || exceptionMessage?.has("stack size exceeded") == true
        if exceptionType.has("Code Signature Invalid") { ending.statedReason = .codeSigning }
        if words.first == "EXC_RESOURCE", let resource = exceptionSubtype {
            if resource.has("MEMORY") { ending.statedReason = .memoryLimit }
            if resource.has("CPU") { ending.statedReason = .cpuLimit }
        }
        let thrown: Line? = information.lazy.compactMap { $0.cut(at: "due to uncaught exception '")?.after }.first
        ending.exceptionName = exceptionName ?? thrown?.cut(at: "'")?.before.string
        ending.exceptionMessage =
            exceptionReason
            ?? thrown?.cut(at: "reason: '").map { ($0.after.cut(atLast: "'")?.before ?? $0.after).string }
        ending.hasExceptionStack = exceptionStack != nil
        // The kernel raises this exception in the thread whose allocation crossed the limit.
        ending.singlesOutThread = ending.reason == .memoryLimit && ending.machException == 11 && crashedThread != nil
        ending.message = message(for: ending)
        return ending
    }

    /// The words that say most about the ending: what the process left as it crashed, or the system's reason for a kill.
    private func message(for ending: Termination) -> String? {
        let described = ending.namespace == "SIGNAL" || ending.watchdog != nil ? [] : description
        let lines = Self.informative(ending.kind == .crash ? information + described : described)
        return lines.isEmpty ? nil : ending.message ?? lines.prefix(2).joined(separator: " ")
    }

    /// The termination's text without its namespace and code, which share their line with it in a text report.
    private var description: [Line] {
        let words = termination.first?.split { $0.isSpace || $0 == UInt8(ascii: ",") } ?? []
        guard let first = termination.first, let code = words.prefix(4).first(where: { $0.number != nil }) else {
            return termination
        }
        return [first[code.endIndex...].drop { $0 == UInt8(ascii: ",") }] + termination.dropFirst()
    }

    /// From `(Limit 50%) Observed 52% over 180 secs`. The report is made when that much has been used.
    private var cpuAllowance: Double? {
        guard let percent = exceptionMessage?.cut(at: "Limit ")?.after.quantity?.value else { return nil }
        return exceptionMessage?.cut(at: " over ")?.after.quantity.map { $0.value * percent / 100 }
    }

    private func messages(for ending: Termination, isSurvived: Bool) -> [String] {
        // A signal's name and the watchdog's figures are told already.
        let isTold: Bool = ending.namespace == "SIGNAL" || ending.watchdog != nil
        let lines: [Line?] =
            [isSurvived ? exceptionType : nil, exceptionSubtype, exceptionMessage]
            + (isTold ? [] : Array(termination.dropFirst())) + information
        return Self.informative(lines.compactMap(\.self))
    }

    /// The first few lines that are not commonplaces, each cut to a readable length.
    private static func informative(_ lines: [Line]) -> [String] {
        lines.lazy.map(\.trimmed)
            .filter { line in !line.isEmpty && !commonplaces.contains(where: line.has(prefix:)) }
            .prefix(8).map { $0.count > 600 ? $0.prefix(600).string + "…" : $0.string }
    }
}
