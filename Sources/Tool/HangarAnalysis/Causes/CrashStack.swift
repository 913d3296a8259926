import HangarModel

/// What a stack shows of how a process ended, beyond its signal and its code.
package enum StackSign: Hashable, Sendable {
    /// Such as `Index out of range`, which Swift records as an inlined function's name.
    case failedCheck(String)
    /// A check that code is on its actor or queue failed. Without names, only the libraries show that.
    case wrongExecutor(isNamed: Bool)
    /// At a watchdog kill, the main thread was waiting for events.
    case idleMainThread
}

/// What the shape of a crashed thread says about which of its frames to blame.
struct CrashStack {
    /// How many frames, from the outermost, ran before a signal or terminate handler took over.
    let framesBeforeHandler: Int
    /// After a stack overflow: the app functions that repeat, in name order, and the innermost frame of the first.
    private(set) var cycle: (functions: [String], frame: Int, label: Int32)?

    let sign: StackSign?

    /// `sites` runs from the outermost frame in.
    init(_ sites: [Int32], termination: Termination, table: SiteTable) {
        framesBeforeHandler = Self.handlerStart(sites, table: table) ?? sites.count
        sign = Self.sign(in: sites.prefix(framesBeforeHandler), termination: termination, table: table)
        let mayBeOverflow: Bool = [.badAccess, .illegalInstruction, .unknown].contains(termination.reason)
        guard mayBeOverflow, !termination.faultedAtNull else { return }
        let hitGuard: Bool = termination.isOutOfStack || termination.faultedInStackGuard
        // The system's own reports cut a recursion down to six levels.
        findCycle(in: sites.prefix(framesBeforeHandler), atLeast: hitGuard ? 6 : 100, table: table)
    }

    private static func sign(in sites: ArraySlice<Int32>, termination: Termination, table: SiteTable) -> StackSign? {
        let innermostFirst = sites.suffix(12).reversed().flatMap { table.labels(at: $0).reversed() }
        if termination.reason == .watchdog { return isIdle(innermostFirst) ? .idleMainThread : nil }
        guard termination.kind == .crash else { return nil }
        let mark = "Swift runtime failure: "
        if let check = sites.suffix(4).flatMap({ table.symbols(at: $0) }).last(where: { $0.function.hasPrefix(mark) }) {
            return .failedCheck(String(check.function.dropFirst(mark.count)))
        }
        guard termination.reason != .badAccess, !termination.isUncaughtException else { return nil }
        let checker = innermostFirst.prefix { !$0.role.canBeCause }
        let checks = [
            "dispatch_assert_queue", "isCurrentExecutor", "checkExpectedExecutor", "reportUnexpectedExecutor",
        ]
        if checker.contains(where: { checks.contains(where: ($0.function ?? "").containsBytes) }) {
            return .wrongExecutor(isNamed: true)
        }
        // The concurrency runtime has libdispatch make the check, and libdispatch traps.
        let libraries = binaries(of: checker).prefix(2)
        let isInCheck =
            libraries == ["libdispatch.dylib", "libswift_Concurrency.dylib"]
            || libraries == ["libdispatch.so", "libswift_Concurrency.so"]
        return isInCheck && checker.first?.function == nil ? .wrongExecutor(isNamed: false) : nil
    }

    /// Whether the stack ends in the outermost run loop's wait for a message.
    private static func isIdle(_ innermostFirst: [Label]) -> Bool {
        let libraries = binaries(of: innermostFirst).prefix(3)
        guard libraries.starts(with: [Pattern.kernel, "CoreFoundation"]) else { return false }
        let waiter = innermostFirst.first { $0.binary == "CoreFoundation" }?.function
        return waiter?.containsBytes(of: "RunLoop") != false
            && [SystemBinaries.uiKitEventLoop, "HIToolbox"].contains(libraries.last)
    }

    /// With each run of frames in one binary as one entry.
    private static func binaries(of labels: some Sequence<Label>) -> [String] {
        labels.reduce(into: []) { if $0.last != $1.binary { $0.append($1.binary) } }
    }

    /// Core Foundation's, and those of PLCrashReporter and Crashlytics, which some stacks reach with no libc++abi between.
    private static let exceptionHandlers: Set<Substring> = [
        "__handleUncaughtException", "uncaught_exception_handler", "FIRCLSTerminateHandler", "CLSTerminateHandler",
    ]

    /// The handler is usually a crash reporter's, linked into the app, and is never at fault.
    private static func handlerStart(_ sites: [Int32], table: SiteTable) -> Int? {
        sites.indices.dropLast().first { index in
            let functions: [Substring] = table.symbols(at: sites[index]).map { $0.function.prefix { $0 != "(" } }
            if functions.contains(where: exceptionHandlers.contains) { return true }
            guard table.sites[Int(sites[index])].origin == .system, let label = table.labels(at: sites[index]).last
            else {
                return false
            }
            if label.binary == "libc++abi.dylib" { return true }
            if let function = label.function { return function == "_sigtramp" }
            // Without names: of all that libsystem_platform does, only the signal trampoline calls into the app.
            return label.binary == "libsystem_platform.dylib" && table.sites[Int(sites[index + 1])].origin != .system
        }
    }

    private mutating func findCycle(in sites: ArraySlice<Int32>, atLeast length: Int, table: SiteTable) {
        guard sites.count >= length else { return }
        var seen: [Int32: (count: Int, first: Int, last: Int)] = [:]
        for (frame, site) in sites.enumerated() {
            for index in table.sites[Int(site)].labels where table.siteLabels[Int(index)].role == .app {
                let label: Int32 = table.siteLabels[Int(index)].number
                let run = seen[label] ?? (count: 0, first: frame, last: frame)
                seen[label] = (run.count + 1, run.first, frame)
            }
        }
        // The cycle runs nearly up to the crash, where the stack gave out in whatever happened to be called.
        let repeating: [(label: Int32, name: String, last: Int)] = seen.compactMap { label, run in
            let repeats: Bool = run.count >= 5 && run.last - run.first >= length * 3 / 4 && sites.count - run.last <= 64
            return repeats ? (label, table.labels[label].title, run.last) : nil
        }.sorted { ($0.name, table.labels[$0.label].causeID) < ($1.name, table.labels[$1.label].causeID) }
        cycle = repeating.first.map { (repeating.map(\.name), $0.last, $0.label) }
    }
}
