import CSQLite
import Foundation

/// One connection to SQLite. Values are always bound, never written into the SQL.
final class Database {
    enum Value {
        case integer(Int64)
        case text(String)
        case blob([UInt8])

        /// A list, as `Words` reads it.
        static func words(_ numbers: [Int64]) -> Value {
            .blob(numbers.map(\.littleEndian).withUnsafeBytes(Array.init))
        }
        static func flag(_ flag: Bool) -> Value { .integer(flag ? 1 : 0) }
    }

    /// Valid only while the statement stands on it.
    struct Row {
        fileprivate let statement: OpaquePointer?

        func integer(_ column: Int32) -> Int64 { sqlite3_column_int64(statement, column) }

        func optionalInteger(_ column: Int32) -> Int64? {
            sqlite3_column_type(statement, column) == SQLITE_NULL ? nil : integer(column)
        }

        func words(_ column: Int32) -> Words { Words(blob(column)) }
        func text(_ column: Int32) -> String { String(decoding: blob(column), as: UTF8.self) }

        func blob(_ column: Int32) -> UnsafeRawBufferPointer {
            UnsafeRawBufferPointer(
                start: sqlite3_column_blob(statement, column), count: Int(sqlite3_column_bytes(statement, column)))
        }
    }

    /// How many milliseconds to wait for another connection.
    private static let timeout: Int32 = 60_000
    /// `SQLITE_IOERR_DATA`, a macro that Swift does not import.
    private static let badChecksum: Int32 = SQLITE_IOERR | 32 << 8

    private let location: String
    private let salvages: Bool
    private(set) var connection: OpaquePointer?
    private var statements: [String: OpaquePointer] = [:]

    /// `location` is what errors call it. A connection that `salvages` reads pages that fail their checksums.
    init(path: String, creates: Bool, salvages: Bool = false, location: String) throws {
        self.location = location
        self.salvages = salvages
        let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creates ? SQLITE_OPEN_CREATE : 0)
        try check(sqlite3_open_v2(path, &connection, flags, salvages ? hangar_salvaging_vfs() : hangar_checking_vfs()))
        sqlite3_busy_timeout(connection, Self.timeout)
        // With this, a table whose definition is damaged is merely absent.
        if salvages { try script("PRAGMA writable_schema = ON") }
    }

    deinit { close() }

    /// The last connection to close moves the log into the database, and removes it.
    func close() {
        for statement in statements.values { sqlite3_finalize(statement) }
        sqlite3_close(connection)
        statements = [:]
        connection = nil
    }

    /// Moves what no reader still needs from the log into the database, and returns whether that was all of it.
    func checkpoint() throws -> Bool {
        var isWhole = false
        try run("PRAGMA wal_checkpoint(PASSIVE)") { isWhole = $0.integer(0) == 0 && $0.integer(1) == $0.integer(2) }
        return isWhole
    }

    /// Checkpoints, and cuts the log's file to nothing. It waits a second at most for readers to finish.
    func emptyLog() throws {
        sqlite3_busy_timeout(connection, 1000)
        defer { sqlite3_busy_timeout(connection, Self.timeout) }
        try script("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    /// The bytes at the end of each page that SQLite leaves alone. It can be set only before the first page is written.
    var pageReserve: Int32 {
        get {
            var bytes: Int32 = -1
            sqlite3_file_control(connection, "main", SQLITE_FCNTL_RESERVE_BYTES, &bytes)
            return bytes
        }
        set {
            var bytes = newValue
            sqlite3_file_control(connection, "main", SQLITE_FCNTL_RESERVE_BYTES, &bytes)
        }
    }

    /// Copies all its pages, as they are at one moment, into an empty database.
    func copy(to target: Database) throws {
        guard let backup = sqlite3_backup_init(target.connection, "main", connection, "main") else {
            return try target.check(sqlite3_errcode(target.connection))
        }
        let status = sqlite3_backup_step(backup, -1)
        sqlite3_backup_finish(backup)
        guard status != SQLITE_DONE else { return }
        try (status == Self.badChecksum || status == SQLITE_CORRUPT ? self : target).check(status)
    }

    var lastRow: Int64 { sqlite3_last_insert_rowid(connection) }

    /// Whether its file has been removed or replaced since it was opened.
    var hasMoved: Bool {
        var moved: Int32 = 0
        sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved)
        return moved != 0
    }

    /// Runs statements that take no values.
    func script(_ sql: String) throws {
        try check(sqlite3_exec(connection, sql, nil, nil, nil))
    }

    /// Returns how many rows a change touched.
    @discardableResult
    func run(_ sql: String, _ values: Value..., each: (Row) throws -> Void = { _ in }) throws -> Int {
        try run(sql, values, each: each)
    }

    @discardableResult
    func run(_ sql: String, _ values: [Value], each: (Row) throws -> Void = { _ in }) throws -> Int {
        var statement = statements[sql]
        if statement == nil {
            try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
            statements[sql] = statement
        }
        defer { sqlite3_reset(statement) }
        let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        for (value, place) in zip(values, Int32(1)...) {
            switch value {
            case .integer(let number): try check(sqlite3_bind_int64(statement, place, number))
            case .text(let text): try check(sqlite3_bind_text(statement, place, text, Int32(text.utf8.count), copying))
            case .blob(let bytes): try check(sqlite3_bind_blob64(statement, place, bytes, UInt64(bytes.count), copying))
            }
        }
        try checkingRows {
            while case let status = sqlite3_step(statement), status != SQLITE_DONE {
                if status != SQLITE_ROW { try check(status) }
                try each(Row(statement: statement))
            }
        }
        return Int(sqlite3_changes(connection))
    }

    /// Puts a row's damage into words.
    func checkingRows(_ body: () throws -> Void) throws {
        do {
            try body()
        } catch is Unpacker.Damage {
            throw StoreError.damagedRow(at: location)
        }
    }

    /// The first column of a query's only row; 0 for none.
    func integer(_ sql: String, _ values: Value...) throws -> Int64 {
        var result: Int64 = 0
        try run(sql, values) { result = $0.integer(0) }
        return result
    }

    /// The queries inside see the database as it is at one moment, until one of them meets a damaged page.
    func snapshot<Result>(_ body: () throws -> Result) throws -> Result {
        try script("BEGIN DEFERRED")
        defer { try? script("ROLLBACK") }
        return try body()
    }

    func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        try script("BEGIN IMMEDIATE")
        do {
            let result = try body()
            try script("COMMIT")
            return result
        } catch {
            // After some errors SQLite has rolled back already.
            try? script("ROLLBACK")
            throw error
        }
    }

    private func check(_ status: Int32) throws {
        guard status != SQLITE_OK else { return }
        let message = String(cString: sqlite3_errmsg(connection))
        if [status, sqlite3_extended_errcode(connection)].contains(Self.badChecksum) {
            throw StoreError.damaged("a page of its database fails its checksum", at: location)
        }
        let code = [SQLITE_IOERR, SQLITE_CANTOPEN].contains(status & 0xff) ? sqlite3_system_errno(connection) : 0
        let detail = code == 0 ? "" : " (\(String(cString: strerror(code))))"
        switch status & 0xff {
        case SQLITE_FULL,
            _ where code == ENOSPC:
            throw StoreError(location: location, reason: "is on a disk that is full", cause: .fullDisk)
        case SQLITE_READONLY:
            throw StoreError(location: location, reason: "cannot be written to, which even reading it needs")
        case SQLITE_NOTADB, SQLITE_CORRUPT,
            SQLITE_ERROR where salvages:
            throw StoreError.damaged(message, at: location)
        default:
            let isFull = [EDQUOT, EFBIG].contains(code)
            throw StoreError(
                location: location, reason: "cannot be used: \(message)\(detail)", cause: isFull ? .fullDisk : .other)
        }
    }
}
