import Foundation

/// The temporary files and folders that this process has, so that an interrupt can remove them.
package final class TemporaryPaths: @unchecked Sendable {
    package static let shared = TemporaryPaths()

    // Unchecked: `lock` guards `paths`.
    private let lock = NSLock()
    private var paths: Set<String> = []

    /// `make` creates a file or a folder, and returns its path. No interrupt comes between that and its being noted.
    package func add<Failure: Error>(_ make: () throws(Failure) -> String) throws(Failure) -> String {
        lock.lock()
        defer { lock.unlock() }
        let path = try make()
        paths.insert(path)
        return path
    }

    /// Makes a folder that only this user can open. If that fails, so does the first write into it.
    package func addPrivateFolder(at path: String) {
        _ = add {
            mkdir(path, 0o700)
            return path
        }
    }

    /// Removes whatever is still at the path.
    package func remove(_ path: String) {
        lock.withLock {
            try? FileManager.default.removeItem(atPath: path)
            paths.remove(path)
        }
    }

    /// For a process that is about to end. It keeps the lock, so that no other thread makes another path meanwhile.
    package func removeAllForGood() {
        lock.lock()
        for path in paths {
            // Another thread may put a file into a folder while that is being emptied.
            for _ in 0..<3 { try? FileManager.default.removeItem(atPath: path) }
        }
    }
}
