import Foundation
import HangarModel

/// A store in a folder: one database, and the symbol files beside it.
///
/// Commits go to SQLite's write-ahead log, and a checkpoint moves them into the database. Up to version 3.51.2, SQLite can
/// lose commits when a checkpoint races a write from another connection: its documentation calls that the WAL-reset bug.
/// So every checkpoint happens under the writers' lock. The automatic ones do, since they run inside a commit.
package final class SQLiteStore: Store {
    package static let databaseName: String = "hangar.sqlite"

    package let location: String
    let database: Database
    private let schema: Schema
    /// The rows of values that many reports share. Such rows are never removed, so the numbers stay good.
    var contextRows: [Context: Int64] = [:]
    var binaryRows: [Binary: Int64] = [:]
    /// Whether it has written anything but a cache.
    private var hasWritten: Bool = false

    /// How long the end of a command waits for readers that still need the log.
    private static let checkpointPatience: Duration = .seconds(10)

    /// Without `creates`, a folder that holds no store is an error. Without `upgrade`, a store of an older format is left
    /// as it is, and only its originals, symbol files, system names and tokens can be read.
    package convenience init(folder: String, creates: Bool, upgrade: Upgrade?) throws {
        try self.init(folder: folder, creates: creates, upgrade: upgrade, schema: .current)
    }

    init(folder: String, creates: Bool, upgrade: Upgrade?, schema: Schema) throws {
        location = folder
        self.schema = schema
        let path = URL(fileURLWithPath: folder).appendingPathComponent(Self.databaseName).path
        let isNew = !FileManager.default.fileExists(atPath: path)
        if isNew {
            guard creates else { throw StoreError.absent(at: folder) }
            do {
                try FileManager.default.createPrivateFolder(at: folder)
            } catch {
                throw StoreError(location: folder, reason: "cannot be made: \(error.localizedDescription)")
            }
        }
        database = try Database(path: path, creates: creates, location: folder)
        // The folder may be one that others can enter. The log takes its permissions from the database.
        if isNew { chmod(path, 0o600) }
        let version = try schema.version(of: database, location: folder)
        // On macOS, a plain fsync leaves the data in the drive's cache. Elsewhere `fullfsync` does nothing.
        try database.script(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 25000; PRAGMA temp_store = MEMORY"
        )
        guard version < schema.steps.count, version == 0 || upgrade != nil else { return }
        try writing {
            try schema.migrate(database, location: folder) {
                guard let upgrade else { return }
                upgrade.announce(at: folder, to: schema.steps.count)
                _ = try insertAllOriginals { upgrade.read($0, from: self) }
            }
        }
    }

    /// Closing may checkpoint. Where the lock is taken, a writer has the database open, and so closing does not.
    deinit {
        try? locked(waits: false, database.close)
    }

    package func atOneMoment<Result>(_ body: () throws -> Result) throws -> Result {
        try database.transaction("DEFERRED", body)
    }

    /// Waits for readers with the lock released, so that a collector's uploads go on meanwhile.
    package func checkpoint() throws -> Bool {
        guard hasWritten else {
            // A process that was killed may have left commits in the log.
            _ = try? locked(waits: false, database.checkpoint)
            return true
        }
        let deadline = ContinuousClock.now + Self.checkpointPatience
        while try !locked(database.checkpoint) {
            guard ContinuousClock.now < deadline else { return false }
            Thread.sleep(forTimeInterval: 0.05)
        }
        return true
    }

    /// Runs a change as one transaction. Without `waits`, it throws if another process is making one.
    func change<Result>(waits: Bool = true, _ body: () throws -> Result) throws -> Result {
        try writing(waits: waits) {
            try database.transaction("IMMEDIATE") {
                if database.hasMoved {
                    throw StoreError(location: location, reason: "was removed or replaced while open: start again")
                }
                // A newer Hangar may have migrated the store since it was opened.
                _ = try schema.version(of: database, location: location)
                return try body()
            }
        }
    }

    private func writing<Result>(waits: Bool = true, _ body: () throws -> Result) throws -> Result {
        try locked(waits: waits) {
            do {
                let result = try body()
                hasWritten = hasWritten || waits
                return result
            } catch {
                // Rows that were added have been rolled back.
                contextRows = [:]
                binaryRows = [:]
                // Gives back the room that the failed change took, without which a full disk could not even be read.
                if waits { try? database.emptyLog() }
                throw error
            }
        }
    }

    /// Writers queue on the folder. SQLite's own waiting is by retrying, in which one busy writer can starve another.
    func locked<Result>(waits: Bool = true, _ body: () throws -> Result) throws -> Result {
        let folder = open(location, O_RDONLY | O_CLOEXEC)
        defer { close(folder) }
        while flock(folder, LOCK_EX | (waits ? 0 : LOCK_NB)) != 0 {
            guard errno == EINTR else { throw systemError("cannot be locked") }
        }
        return try body()
    }

    /// Returns once a file, or a folder's list of files, is on the disk for good.
    func flush(_ path: String, orFail failure: String) throws {
        let file = open(path, O_RDONLY | O_CLOEXEC)
        defer { close(file) }
        #if os(macOS)
            // Not every file system has the full sync.
            if fcntl(file, F_FULLFSYNC) == 0 { return }
        #endif
        guard fsync(file) == 0 else { throw systemError(failure) }
    }

    func systemError(_ failure: String) -> StoreError {
        StoreError(location: location, reason: "\(failure): \(String(cString: strerror(errno)))")
    }
}
