/// The store's tables, as the steps that lead to them. A store's version is the number of steps that it has taken.
///
/// A released step is never edited: a change is a new step.
struct Schema {
    struct Step: Sendable {
        let sql: String
        /// Whether the rows must be read from the originals again after it.
        var needsReread: Bool = false
    }

    /// "Hngr", by which `file` and Hangar know the database.
    static let applicationID: Int64 = 0x486e_6772
    static let current: Schema = Schema(steps: [Step(sql: first), Step(sql: second, needsReread: true)])

    let steps: [Step]

    private static let first: String = """
        PRAGMA application_id = \(applicationID);
        CREATE TABLE originals (
            id INTEGER PRIMARY KEY, file TEXT NOT NULL, entry TEXT NOT NULL, stored INTEGER NOT NULL,
            pruned_before INTEGER, zstd BLOB NOT NULL);
        CREATE TABLE reports (
            id INTEGER PRIMARY KEY, fingerprint BLOB NOT NULL UNIQUE, original INTEGER NOT NULL, date INTEGER NOT NULL);
        CREATE TABLE contexts (id INTEGER PRIMARY KEY, body BLOB NOT NULL UNIQUE);
        CREATE TABLE binaries (id INTEGER PRIMARY KEY, body BLOB NOT NULL UNIQUE);
        CREATE TABLE metrics (report INTEGER PRIMARY KEY, context INTEGER NOT NULL, date INTEGER, body BLOB NOT NULL);
        CREATE INDEX metrics_by_context ON metrics (context, date);
        CREATE TABLE events (
            id INTEGER PRIMARY KEY, report INTEGER NOT NULL, context INTEGER NOT NULL, date INTEGER, kind INTEGER NOT NULL,
            body BLOB NOT NULL);
        CREATE INDEX events_by_context ON events (context, date, kind);
        CREATE TABLE totals (account BLOB PRIMARY KEY, through INTEGER NOT NULL, body BLOB NOT NULL);
        CREATE TABLE symbol_files (
            uuid TEXT PRIMARY KEY, name TEXT NOT NULL, detail INTEGER NOT NULL, size INTEGER NOT NULL, added INTEGER NOT NULL);
        CREATE TABLE names (
            uuid TEXT NOT NULL, detail INTEGER NOT NULL, offset INTEGER NOT NULL, body BLOB NOT NULL,
            PRIMARY KEY (uuid, detail, offset)) WITHOUT ROWID;
        CREATE TABLE libraries (uuid TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE ranges (
            uuid TEXT NOT NULL, start INTEGER NOT NULL, function TEXT NOT NULL, distance INTEGER NOT NULL,
            PRIMARY KEY (uuid, start, function)) WITHOUT ROWID;
        """

    /// Adds each copy's rank and each period's end. Fingerprints, packed events and cached names changed with it.
    private static let second: String = """
        DROP TABLE reports;
        DROP TABLE metrics;
        DROP TABLE events;
        DELETE FROM totals;
        DELETE FROM names;
        CREATE TABLE reports (
            id INTEGER PRIMARY KEY, fingerprint BLOB NOT NULL UNIQUE, original INTEGER NOT NULL, date INTEGER NOT NULL,
            rank INTEGER NOT NULL);
        CREATE TABLE metrics (
            report INTEGER PRIMARY KEY, context INTEGER NOT NULL, date INTEGER, last_date INTEGER, body BLOB NOT NULL);
        CREATE INDEX metrics_by_context ON metrics (context, date, last_date);
        CREATE TABLE events (
            id INTEGER PRIMARY KEY, report INTEGER NOT NULL, context INTEGER NOT NULL, date INTEGER, last_date INTEGER,
            kind INTEGER NOT NULL, body BLOB NOT NULL);
        CREATE INDEX events_by_context ON events (context, date, last_date, kind);
        CREATE INDEX events_by_report ON events (report);
        """

    /// Only reads, so that a store that is refused is left as it was.
    func version(of database: Database, location: String) throws -> Int {
        var found: (id: Int64, version: Int, tables: Int64) = (0, 0, 0)
        try database.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ) {
            found = ($0.integer(0), Int($0.integer(1)), $0.integer(2))
        }
        guard found.id == Self.applicationID && found.version > 0 || found == (0, 0, 0) else {
            throw StoreError(location: location, reason: "holds a database that is not Hangar's")
        }
        guard found.version <= steps.count else {
            throw StoreError.newer(format: found.version, than: steps.count, at: location)
        }
        return found.version
    }

    /// Takes all the steps that are left, or none. The caller holds the store's lock.
    func migrate(_ database: Database, location: String, reread: () throws -> Void) throws {
        let version: Int = try version(of: database, location: location)
        if version == 0 {
            try database.script("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
        }
        let pending = steps[version...]
        guard !pending.isEmpty else { return }
        try database.transaction("IMMEDIATE") {
            for step in pending { try database.script(step.sql) }
            if version > 0, pending.contains(where: \.needsReread) { try reread() }
            try database.script("PRAGMA user_version = \(steps.count)")
        }
    }
}
