extension Event {
    private static let databaseLibraries: Set<String?> = ["libsqlite3.dylib", "CoreData", "SwiftData"]
    /// The starts of the names of functions that run under a file lock. An app may bundle its own SQLite.
    private static let lockingFunctions: [String] = ["sqlite3", "flock", "-[NSFileCoordinator ", "realm::"]

    /// After a kill for holding a file lock, the thread that was inside a database or a file coordinator.
    ///
    /// The report itself marks the main thread, which is usually idle. Of several such threads, some only wait for the
    /// holder, in libdispatch or a mutex, and those are taken last.
    package var fileLockHolder: CallTree? {
        guard termination?.reason == .fileLock else { return nil }
        let users = threads.filter { $0.nodes.contains { usesLockedFile($0.frame) } }
        return users.first { !waitsForThread($0) } ?? users.first
    }

    package mutating func noteFileLockHolder() {
        if fileLockHolder != nil { termination?.singlesOutThread = true }
    }

    private func usesLockedFile(_ frame: Frame) -> Bool {
        if Self.databaseLibraries.contains(binaries[Int(frame.binary)].name) { return true }
        guard frame.name >= 0 else { return false }
        return names[Int(frame.name)].symbols.contains { Self.lockingFunctions.contains(where: $0.function.hasPrefix) }
    }

    private func waitsForThread(_ thread: CallTree) -> Bool {
        let libraries = thread.nodes.reversed().lazy.map { binaries[Int($0.frame.binary)].name }
        let innermost = libraries.first { $0 != "libsystem_kernel.dylib" }
        return innermost == "libdispatch.dylib" || innermost == "libsystem_pthread.dylib"
    }
}
