import CSQLite

/// The tables of a store in a folder.
///
/// An upgrade writes a new database from the old one's originals, so only the present format has its tables here. A change
/// to them, or to what `Packer` writes, needs a new version, and `forEachOriginal` must go on reading the older ones.
///
/// | Table | Holds |
/// |---|---|
/// | `originals`, `payloads` | Each payload with its path, labels and install, compressed by Zstandard with a fixed dictionary; its fingerprint, age, and how rich that copy is |
/// | `metric_facts`, `event_facts`, `event_stacks` | What was read from them, by release, day and the other dimensions. An event's blame is cached beside it |
/// | `rollups` | A cache: each release's sums and bins by day, by each dimension, and by both. Up to 8 label keys a release get them, if they have 200 values at most |
/// | `dictionary`, `accounts`, `tally` | What the numbers in those rows stand for, and counts of the rows |
/// | `symbol_files`, `names` | The symbol files, and a cache of the names found in them |
/// | `libraries`, `ranges` | The system's names that stored reports carried. Pruning and rereading leave them |
/// | `settings` | The key for install ids, what the cached blame was worked out under, which alerts have been sent, the marks, and the commits that were given with symbols |
///
/// A question that no roll-up fits, such as one with filters on both model and region, adds up the facts that match.
enum Schema {
    static let version: Int = 2
    /// "Hngr", by which `file` and Hangar know the database.
    private static let applicationID: Int64 = 0x486e_6772

    /// A fact's id is its payload's, shifted by this many bits, plus its place in the payload.
    static let ordinalBits: Int64 = 24

    /// What `Plan` filters and groups by.
    private static let coordinates: String = """
        account INTEGER NOT NULL, dated INTEGER NOT NULL, day INTEGER NOT NULL, date INTEGER NOT NULL,
        last_date INTEGER NOT NULL, tag_keys BLOB NOT NULL, tag_values BLOB NOT NULL
        """

    private static let tables: String = """
        CREATE TABLE settings (name TEXT NOT NULL, rank INTEGER NOT NULL, value BLOB NOT NULL, PRIMARY KEY (name, rank));
        CREATE TABLE originals (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
        CREATE TABLE payloads (
            id INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint BLOB NOT NULL UNIQUE, rank INTEGER NOT NULL,
            age INTEGER NOT NULL, install INTEGER NOT NULL);
        CREATE TABLE dictionary (id INTEGER PRIMARY KEY, category INTEGER NOT NULL, body BLOB NOT NULL);
        CREATE INDEX dictionary_by_category ON dictionary (category) WHERE category != \(DictionaryEntry.Category.blame);
        CREATE TABLE accounts (
            id INTEGER PRIMARY KEY, metrics INTEGER NOT NULL DEFAULT 0, events INTEGER NOT NULL DEFAULT 0,
            backlog INTEGER NOT NULL DEFAULT 0, rolled_through INTEGER NOT NULL DEFAULT 0, labels BLOB NOT NULL DEFAULT x'');
        CREATE TABLE tally (payloads INTEGER NOT NULL);
        INSERT INTO tally VALUES (0);
        CREATE TABLE metric_facts (
            id INTEGER PRIMARY KEY, \(coordinates), part INTEGER NOT NULL, spans INTEGER NOT NULL,
            install INTEGER NOT NULL, lot INTEGER NOT NULL, body BLOB NOT NULL);
        CREATE INDEX metric_facts_by_date ON metric_facts (account, dated, day, last_date, date, lot);
        CREATE TABLE rollups (
            rollup INTEGER NOT NULL, \(coordinates), part INTEGER NOT NULL, spans INTEGER NOT NULL,
            earliest INTEGER NOT NULL, latest INTEGER NOT NULL, body BLOB NOT NULL);
        CREATE UNIQUE INDEX rollups_by_cell ON rollups (account, rollup, dated, day, tag_values, part, spans);
        CREATE TABLE event_facts (
            id INTEGER PRIMARY KEY, \(coordinates), kind INTEGER NOT NULL, install INTEGER NOT NULL,
            serial INTEGER NOT NULL, content INTEGER NOT NULL, rank INTEGER NOT NULL, priority INTEGER NOT NULL,
            builds BLOB NOT NULL, stamp INTEGER NOT NULL DEFAULT 0, blames BLOB NOT NULL DEFAULT x'',
            weights BLOB NOT NULL DEFAULT x'', missing BLOB NOT NULL DEFAULT x'');
        CREATE INDEX event_facts_by_date ON event_facts (account, dated, day, last_date, date);
        CREATE INDEX event_facts_by_content ON event_facts (content);
        CREATE INDEX event_facts_unblamed ON event_facts (account) WHERE stamp = 0;
        CREATE TABLE event_stacks (
            id INTEGER PRIMARY KEY, sequence INTEGER NOT NULL, file TEXT NOT NULL, entry TEXT NOT NULL, body BLOB NOT NULL);
        CREATE TABLE symbol_files (
            uuid TEXT PRIMARY KEY, name TEXT NOT NULL, detail INTEGER NOT NULL, size INTEGER NOT NULL,
            added INTEGER NOT NULL, checksum INTEGER);
        CREATE TABLE names (
            uuid TEXT NOT NULL, detail INTEGER NOT NULL, offset INTEGER NOT NULL, body BLOB NOT NULL,
            PRIMARY KEY (uuid, detail, offset)) WITHOUT ROWID;
        CREATE TABLE libraries (uuid TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE ranges (
            uuid TEXT NOT NULL, start INTEGER NOT NULL, function TEXT NOT NULL, distance INTEGER NOT NULL,
            PRIMARY KEY (uuid, start, function)) WITHOUT ROWID;
        """

    /// 0 for a database with nothing in it. It only reads, so that a store that is refused is left as it was.
    static func version(of database: Database, location: String) throws -> Int {
        var found: (id: Int64, version: Int, tables: Int64) = (0, 0, 0)
        try database.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ) {
            found = ($0.integer(0), Int($0.integer(1)), $0.integer(2))
        }
        guard found.id == applicationID && found.version > 0 || found == (0, 0, 0) else {
            throw StoreError(location: location, reason: "holds a database that is not Hangar's")
        }
        guard found.version <= version else {
            throw StoreError.newer(format: found.version, than: version, at: location)
        }
        guard found.version < version || database.pageReserve == HangarPageReserve else {
            throw StoreError.damaged("its database has no checksums", at: location)
        }
        return found.version
    }

    /// Makes the tables in an empty database. `fill` runs in the same transaction.
    static func create(in database: Database, fill: () throws -> Void) throws {
        try database.script("PRAGMA page_size = \(HangarPageSize)")
        database.pageReserve = Int32(HangarPageReserve)
        try database.script("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
        try database.transaction {
            try database.script("\(tables) PRAGMA application_id = \(applicationID); PRAGMA user_version = \(version)")
            try fill()
        }
    }
}
