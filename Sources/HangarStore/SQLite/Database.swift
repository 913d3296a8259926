import CSQLite
import Foundation

/// One connection to SQLite. Values are always bound, never written into the SQL.
final class Database {
    enum Value {
        case null
        case integer(Int64)
        case text(String)
        case blob([UInt8])

        static func optional(_ number: Int64?) -> Value { number.map { .integer($0) } ?? .null }
    }

    /// Valid only while the statement stands on it.
    struct Row {
        fileprivate let statement: OpaquePointer?

        func integer(_ column: Int32) -> Int64 { sqlite3_column_int64(statement, column) }

        func optionalInteger(_ column: Int32) -> Int64? {
            sqlite3_column_type(statement, column) == SQLITE_NULL ? nil : integer(column)
        }

        func text(_ column: Int32) -> String { String(decoding: blob(column), as: UTF8.self) }

        func blob(_ column: Int32) -> UnsafeRawBufferPointer {
            UnsafeRawBufferPointer(
                start: sqlite3_column_blob(statement, column), count: Int(sqlite3_column_bytes(statement, column)))
        }
    }

    /// How many milliseconds to wait for another connection.
    private static let patience: Int32 = 60_000

    private let location: String
    private var connection: OpaquePointer?
    private var statements: [String: OpaquePointer] = [:]

    /// `location` is what errors call it.
    init(path: String, creates: Bool, location: String) throws {
        self.location = location
        let flags: Int32 = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creates ? SQLITE_OPEN_CREATE : 0)
        try check(sqlite3_open_v2(path, &connection, flags, nil))
        sqlite3_busy_timeout(connection, Self.patience)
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
        defer { sqlite3_busy_timeout(connection, Self.patience) }
        try script("PRAGMA wal_checkpoint(TRUNCATE)")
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
        var statement: OpaquePointer? = statements[sql]
        if statement == nil {
            try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
            statements[sql] = statement
        }
        defer { sqlite3_reset(statement) }
        let copying: sqlite3_destructor_type = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        for (value, place) in zip(values, Int32(1)...) {
            switch value {
            case .null: try check(sqlite3_bind_null(statement, place))
            case .integer(let number): try check(sqlite3_bind_int64(statement, place, number))
            case .text(let text): try check(sqlite3_bind_text(statement, place, text, Int32(text.utf8.count), copying))
            case .blob(let bytes): try check(sqlite3_bind_blob64(statement, place, bytes, UInt64(bytes.count), copying))
            }
        }
        while case let status = sqlite3_step(statement), status != SQLITE_DONE {
            if status != SQLITE_ROW { try check(status) }
            try checkingRows { try each(Row(statement: statement)) }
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
    func integer(_ sql: String, _ value: Value? = nil) throws -> Int64 {
        var result: Int64 = 0
        if let value { try run(sql, value) { result = $0.integer(0) } } else { try run(sql) { result = $0.integer(0) } }
        return result
    }

    func transaction<Result>(_ mode: String, _ body: () throws -> Result) throws -> Result {
        try script("BEGIN \(mode)")
        do {
            let result: Result = try body()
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
        let code: Int32 = sqlite3_system_errno(connection)
        let detail: String =
            code != 0 && [SQLITE_IOERR, SQLITE_CANTOPEN].contains(status) ? " (\(String(cString: strerror(code))))" : ""
        let reason: String =
            switch status {
            case SQLITE_FULL: "is on a disk that is full"
            case SQLITE_READONLY: "cannot be written to, which even reading it needs"
            case SQLITE_NOTADB, SQLITE_CORRUPT: "is damaged: \(String(cString: sqlite3_errmsg(connection)))"
            default: "cannot be used: \(String(cString: sqlite3_errmsg(connection)))\(detail)"
            }
        throw StoreError(location: location, reason: reason)
    }
}
