import Foundation
import HangarModel

/// A store in a folder: one database, and the symbol files beside it.
///
/// Commits go to SQLite's write-ahead log, and a checkpoint moves them into the database. Up to version 3.51.2, SQLite can
/// lose commits when a checkpoint races a write from another connection: its documentation calls that the WAL-reset bug.
/// So every checkpoint happens under the writers' lock. The automatic ones do, since they run inside a commit.
/// Other programs do not take that lock, so do not write to the database with those.
///
/// When a command or a collector ends, `hangar.sqlite` alone holds every report. If a long read by another process
/// prevents that for 10 s, the command says so. On macOS it syncs with `fullfsync`, which is untried.
package final class SQLiteStore: Store {
    package enum Opening {
        /// A folder that holds no store is an error.
        case existing
        case creating
        /// Reads damaged pages as well as it can. It is only for `reread`, which then writes a sound database.
        case salvaging
    }

    /// How long the end of a command waits for readers that still need the log.
    private static let checkpointTimeout: Duration = .seconds(10)

    let folder: StoreFolder
    private(set) var database: Database
    /// The format that the database is in.
    private(set) var version: Int
    private let path: String
    /// Whether it has written anything but a cache.
    private var hasWritten: Bool = false

    package var location: String { folder.path }

    /// Without `upgrade`, a store of an older format is left as it is, and only its originals, symbol files, system names
    /// and tokens can be read.
    package convenience init(folder path: String, _ opening: Opening, upgrade: Rereader?) throws {
        let folder = StoreFolder(path)
        if !FileManager.default.fileExists(atPath: folder.database) {
            guard opening == .creating else { throw StoreError.absent(at: path) }
            do {
                try FileManager.default.createPrivateFolder(at: path)
            } catch {
                throw StoreError(location: path, reason: "cannot be made: \(error.localizedDescription)")
            }
        }
        try self.init(database: folder.database, in: folder, opening)
        if version < Schema.version, let upgrade { try self.upgrade(with: upgrade) }
    }

    init(database path: String, in folder: StoreFolder, _ opening: Opening) throws {
        self.folder = folder
        self.path = path
        (database, version) = try Self.connect(to: path, in: folder, opening)
        guard version == 0 else { return }
        try writing {
            // Another process may have made the tables meanwhile.
            version = try Schema.version(of: database, location: location)
            guard version == 0 else { return }
            try Schema.create(in: database) { try insert(InstallKey.newSetting(), named: .installKey) }
            version = Schema.version
        }
    }

    /// Closing may checkpoint. Where the lock is taken, a writer has the database open, and so closing does not.
    deinit {
        try? folder.locked(waits: false, database.close)
    }

    private static func connect(to path: String, in folder: StoreFolder, _ opening: Opening) throws -> (
        Database, version: Int
    ) {
        let isNew = !FileManager.default.fileExists(atPath: path)
        let attempt: () throws -> (Database, Int) = {
            let database = try Database(
                path: path, creates: opening == .creating, salvages: opening == .salvaging, location: folder.path)
            // The folder may be one that others can enter. The log takes its permissions from the database.
            if isNew { chmod(path, 0o600) }
            let version = try Schema.version(of: database, location: folder.path)
            // On macOS, a plain fsync leaves the data in the drive's cache. Elsewhere `fullfsync` does nothing.
            try database.script(
                """
                PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 25000;
                PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST
                """)
            return (database, version)
        }
        return try folder.opening {
            do {
                return try attempt()
            } catch let error as StoreError where error.cause == .fullDisk && folder.releaseReserve() {
                // Even reading needs some room, for the log's index.
                return try attempt()
            }
        }
    }

    /// Opens the database again, after it has been replaced.
    func reconnect() throws {
        database.close()
        (database, version) = try Self.connect(to: path, in: folder, .existing)
    }

    package func readFacts<Result>(_ body: (FactReader) throws -> Result) throws -> Result {
        try database.snapshot { try body(FactReader(SQLiteFacts(database, location: location))) }
    }

    /// Waits for readers with the lock released, so that a collector's uploads go on meanwhile.
    package func checkpoint() throws -> Bool {
        guard hasWritten else {
            // A process that was killed may have left commits in the log.
            _ = try? folder.locked(waits: false, database.checkpoint)
            return true
        }
        let deadline = ContinuousClock.now + Self.checkpointTimeout
        while try !folder.locked(database.checkpoint) {
            guard ContinuousClock.now < deadline else { return false }
            Thread.sleep(forTimeInterval: 0.05)
        }
        return true
    }

    /// Runs a change as one transaction. Without `waits`, it throws if another process is making one.
    func change<Result>(waits: Bool = true, _ body: () throws -> Result) throws -> Result {
        try writing(waits: waits) {
            try followReplacement()
            return try database.transaction {
                // A newer Hangar may have upgraded the store since it was opened.
                _ = try Schema.version(of: database, location: location)
                return try body()
            }
        }
    }

    /// Another process may have rebuilt the database. One with other keys is another store. The caller holds the lock.
    func followReplacement() throws {
        guard database.hasMoved else { return }
        let keys = try? settings(named: .installKey)
        guard FileManager.default.fileExists(atPath: path),
            let replacement = try? SQLiteStore(database: path, in: folder, .existing),
            try keys?.first.map(replacement.settings(named: .installKey).contains) ?? true
        else { throw StoreError(location: location, reason: "was removed or replaced while open: start again") }
        try reconnect()
    }

    func writing<Result>(waits: Bool = true, _ body: () throws -> Result) throws -> Result {
        try folder.locked(waits: waits) {
            do {
                let result = try body()
                hasWritten = hasWritten || waits
                return result
            } catch {
                // Gives back the room that the failed change took, without which a full disk could not even be read.
                if waits { try? database.emptyLog() }
                throw error
            }
        }
    }

    // MARK: Settings

    package func settings(named name: SettingName, fromRank lowest: Int64) throws -> [Setting] {
        guard version == Schema.version else { return [] }
        var settings: [Setting] = []
        let sql = "SELECT rank, value FROM settings WHERE name = ? AND rank >= ? ORDER BY rank"
        try database.run(sql, .text(name.rawValue), .integer(lowest)) {
            settings.append(Setting(rank: $0.integer(0), value: Array($0.blob(1))))
        }
        return settings
    }

    package func keep(_ setting: Setting, named name: SettingName) throws {
        try change { try insert(setting, named: name) }
    }

    func insert(_ setting: Setting, named name: SettingName) throws {
        if !name.isList { try database.run("DELETE FROM settings WHERE name = ?", .text(name.rawValue)) }
        if let ranksKept = name.ranksKept {
            try database.run(
                "DELETE FROM settings WHERE name = ? AND rank < ?", .text(name.rawValue),
                .integer(setting.rank - ranksKept))
        }
        try database.run(
            "REPLACE INTO settings VALUES (?, ?, ?)", .text(name.rawValue), .integer(setting.rank), .blob(setting.value)
        )
    }
}
