import HangarModel

extension Label {
    /// Names a crash that has none of the app's frames, by its exception or signal and its innermost telling frames:
    /// `SIGSEGV in libobjc.A.dylib, from UIKitCore`. Nil where the stack has no frame that tells anything.
    ///
    /// Offsets are left out. They change with every version of the system, and the crash would get a new id with each.
    init?(crash termination: Termination, innermostFirst stack: [Label]) {
        let known = stack.filter { $0.binary != "unknown" }
        let telling = known.drop { $0.onlyRaises(termination) }
        guard let first = telling.first ?? known.first else { return nil }
        let caller = telling.first { $0.binary != first.binary && !SystemBinaries.isRuntime($0.binary) }
        let source = caller.map { ", from \($0.title)" } ?? ""
        let owner = SystemBinaries.isRuntime(first.binary) ? caller ?? first : first
        self.init(
            role: .systemCrash, binary: owner.binary, function: "\(termination.crashName) in \(first.title)\(source)")
    }

    /// Whether the frame is on the way out of every abort, or of every exception.
    private func onlyRaises(_ termination: Termination) -> Bool {
        let aborting = ["libsystem_kernel.dylib", "libsystem_pthread.dylib", "libsystem_c.dylib", "libc.so.6"]
        if termination.isAbort, aborting.contains(binary) { return true }
        guard termination.isUncaughtException else { return false }
        if ["libc++abi.dylib", "libobjc.A.dylib"].contains(binary) { return true }
        guard let function else { return binary == "CoreFoundation" }
        return ["exceptionPreprocess", "NSException raise", "NSAssertionHandler"].contains(
            where: function.containsBytes)
    }
}

extension Termination {
    /// Its exception or, failing that, its signal.
    fileprivate var crashName: String {
        if let exceptionName { return exceptionName }
        if isUncaughtException { return "Uncaught exception" }
        if let signal { return SystemCodes.signal(signal).name }
        if let machException { return SystemCodes.machException(machException).name }
        return "Crash"
    }
}
