import CSQLite
import HangarModel

/// Reads the facts of a store in a folder. SQLite chooses the rows, and the adding up is done as they come.
final class SQLiteFacts: FactEngine {
    let location: String
    private let database: Database
    /// What the SQL functions `stamp_of` and `has_any` go by, in the query that is running.
    private var naming = Naming(rules: "")
    private var wantedIDs: Set<Int64> = []

    /// It must outlive every query that uses its dialect.
    init(_ database: Database, location: String) {
        self.database = database
        self.location = location
        addFunctions()
    }

    var dialect: SQLDialect {
        SQLDialect(
            tag: { "tag(tag_keys, tag_values, \($0))" },
            hasAny: { [unowned self] column, numbers in
                wantedIDs = Set(numbers)
                return "has_any(\(column))"
            },
            stamp: { _ in "stamp_of(builds)" })
    }

    func source(_ table: FactTable) -> String { table.rawValue }

    func forEach(_ select: Select, _ body: (Row) throws -> Void) throws {
        let columns = select.integers + select.strings + select.lists
        let firstBlob = Int32(select.integers.count)
        try database.run("SELECT \(columns.joined(separator: ", ")) FROM \(select.from)") { row in
            try body(
                Row(
                    integers: (0..<firstBlob).map(row.integer),
                    blobs: (firstBlob..<Int32(columns.count)).map { Array(row.blob($0)) }))
        }
    }

    func entries(where condition: String) throws -> [DictionaryEntry] {
        var entries: [DictionaryEntry] = []
        // The second term lets SQLite use the partial index.
        try database.run(
            "SELECT id, category, body FROM dictionary WHERE \(condition) AND category != \(DictionaryEntry.Category.blame)"
        ) {
            entries.append(DictionaryEntry($0))
        }
        return entries
    }

    func entries(withIDs ids: [Int64]) throws -> [DictionaryEntry] {
        var entries: [DictionaryEntry] = []
        for id in ids.sorted() {
            try database.run("SELECT id, category, body FROM dictionary WHERE id = ?", .integer(id)) {
                entries.append(DictionaryEntry($0))
            }
        }
        return entries
    }

    func census(account: (Int64) throws -> Context) throws -> Census {
        var census = Census(payloads: Int(try database.integer("SELECT payloads FROM tally")))
        try database.run("SELECT id, metrics, events FROM accounts WHERE metrics + events > 0") { row in
            census.metricPayloads += Int(row.integer(1))
            census.events += Int(row.integer(2))
            let release = try account(row.integer(0)).release
            census.history.note(release, at: nil)
            for (table, whole) in [(FactTable.metrics, "id % \(1 << Schema.ordinalBits) = 0"), (.events, "1")] {
                let sql =
                    "SELECT date FROM \(table.rawValue) WHERE account = ? AND dated = 1 AND \(whole) ORDER BY day, date LIMIT \(ReleaseHistory.earliestKept)"
                try database.run(sql, .integer(row.integer(0))) { census.history.note(release, at: $0.integer(0)) }
            }
        }
        return census
    }

    /// With no filter, the index has all that this needs.
    func copiesTerm(for plan: Plan) -> String {
        "content IN (SELECT content FROM event_facts WHERE content > 0 GROUP BY content HAVING count(*) > 1)"
    }

    // MARK: Metrics

    func addSums(
        _ plan: Plan, series: SeriesChoice, precision: Precision, to sums: inout [MetricSums],
        group: ([Int64]) throws -> Int
    ) throws {
        let groupColumns = plan.groupColumns + ["spans"]
        let columns = "\(groupColumns.joined(separator: ", ")), body, day"
        let body = Int32(groupColumns.count)
        let condition = plan.metricTerms.conjunction
        func place(of row: Database.Row) throws -> Int { try group((0..<body).map(row.integer)) }
        func addFacts(from source: String, _ values: Int64...) throws {
            try database.run("SELECT \(columns) FROM \(source) AND \(condition)", values.map(Database.Value.integer)) {
                row in
                let metrics = try Unpacker.unpack(row.blob(body)) { $0.metrics() }
                sums[growingTo: try place(of: row)].add(Terms(metrics, choosing: series), precision)
            }
        }

        var cells = PackedSums(series: series)
        var withoutRollUp: [Int64] = []
        for id in plan.accounts {
            let account = try RolledAccount(id, in: database)
            guard precision == .rounded, account.through > 0,
                let rollUp = MetricRollUp.smallest(for: plan, series: series, labels: account.labels)
            else {
                withoutRollUp.append(id)
                continue
            }
            let splitDays = try daysSplit(by: plan, in: rollUp, of: id)
            try database.run(
                "SELECT \(columns) FROM rollups WHERE account = ? AND rollup = ? AND \(condition)", .integer(id),
                .integer(rollUp.id)
            ) { row in
                guard !splitDays.contains(row.integer(body + 1)) else { return }
                let place = try place(of: row)
                if place == sums.count { sums.append(MetricSums()) }
                try cells.add(row.blob(body), at: place, to: &sums)
            }
            for day in splitDays {
                try addFacts(from: "metric_facts WHERE account = ? AND day = ? AND +id <= ?", id, day, account.through)
            }
            if try database.integer("SELECT backlog FROM accounts WHERE id = ?", .integer(id)) > 0 {
                try addFacts(from: account.backlog, id, account.through)
            }
        }
        try database.checkingRows { try cells.finish(adding: &sums) }
        guard !withoutRollUp.isEmpty else { return }
        // Accounts' facts lie mixed, so going through the index for many of them would read each page many times.
        let wanted = try database.integer("SELECT sum(metrics) FROM accounts WHERE \(withoutRollUp.sql(holding: "id"))")
        let scansAll = try !plan.filter.hasDates && wanted * 8 > database.integer("SELECT sum(metrics) FROM accounts")
        try addFacts(
            from: "metric_facts \(scansAll ? "NOT INDEXED " : "")WHERE \(withoutRollUp.sql(holding: "account"))")
    }

    func installDays(_ plan: Plan, where condition: String, key: ([Int64]) throws -> GroupKey) throws -> [InstallDay] {
        let columns = ["install", "lot", "body"] + plan.groupColumns
        let terms = [plan.accounts.sql(holding: "account"), condition] + plan.metricTerms
        let source = "metric_facts INDEXED BY metric_facts_by_date"
        var days: [InstallDay] = []
        guard !plan.accounts.isEmpty else { return [] }
        try database.run("SELECT \(columns.joined(separator: ", ")) FROM \(source) WHERE \(terms.conjunction)") { row in
            let metrics = try Unpacker.unpack(row.blob(2)) { $0.metrics() }
            let key = try key((3..<Int32(columns.count)).map(row.integer))
            if let day = InstallDay(metrics, install: row.integer(0), lot: Int(row.integer(1)), key: key) {
                days.append(day)
            }
        }
        return days
    }

    /// The days on which the filter's dates pass some of a cell's payloads and not others.
    private func daysSplit(by plan: Plan, in rollUp: MetricRollUp, of account: Int64) throws -> Set<Day> {
        guard plan.filter.hasDates else { return [] }
        let some = plan.dateTerms(first: "earliest", last: "latest").conjunction
        let all = plan.dateTerms(first: "date", last: "last_date").conjunction
        var days: Set<Day> = []
        try database.run(
            "SELECT day FROM rollups WHERE account = ? AND rollup = ? AND \(some) AND NOT (\(all))", .integer(account),
            .integer(rollUp.id)
        ) {
            days.insert($0.integer(0))
        }
        return days
    }

    // MARK: Events

    /// Each event is a cluster of its own: in one process, grouping them first would only cost time.
    func forEachClusterBatch(
        _ plan: Plan, naming: Naming, group: ([Int64]) throws -> Int, _ body: (StoredClusters) throws -> Void
    ) throws -> LeftOutEvents {
        let columns = ["stamp", "builds", "kind", "dated", "day", "install", "blames", "weights", "missing"]
        let groupColumns = Int32(columns.count)..<Int32(columns.count + plan.groupColumns.count)
        var clusters = StoredClusters()
        var numbers = [Int64](repeating: 0, count: groupColumns.count)
        var hasStale = false
        let sql =
            "SELECT \((columns + plan.groupColumns).joined(separator: ", ")) FROM event_facts WHERE \(plan.eventTerms.conjunction)"
        try database.run(sql) { row in
            guard row.integer(0) == naming.stamp(for: row.words(1)) else {
                hasStale = true
                return
            }
            for (index, column) in groupColumns.enumerated() { numbers[index] = row.integer(column) }
            let words = row.words(7)
            let weights = (0..<words.count / 2).lazy.map {
                Weight(bits: (UInt64(bitPattern: words[$0 * 2]), UInt64(bitPattern: words[$0 * 2 + 1])))
            }
            let day = row.integer(4)
            let install = row.integer(5)
            try clusters.add(
                group: group(numbers), kind: row.integer(2), events: 1, days: row.integer(3) == 1 ? day...day : nil,
                eventsWithInstall: install == 0 ? 0 : 1, ids: row.words(6), weights: weights, missing: row.words(8),
                installs: CollectionOfOne(install))
            guard clusters.clusters.count == StoredClusters.batchLimit else { return }
            try body(clusters)
            clusters = StoredClusters()
        }
        try body(clusters)
        // A read is of one snapshot, so the stamps will be as they were.
        return LeftOutEvents(batches: hasStale ? [plan.eventTerms + ["stamp != \(dialect.stamp(naming))"]] : [])
    }

    func countBlamedEvents(_ plan: Plan, _ body: (Row) throws -> Void) throws -> LeftOutEvents {
        let keys = plan.groupColumns + ["kind"]
        let terms = plan.eventTerms + ["length(blames) > 0"]
        let source = "event_facts WHERE \(terms.conjunction) GROUP BY \(keys.joined(separator: ", "))"
        try forEach(Select(integers: keys + ["count(*)"], from: source), body)
        return LeftOutEvents(batches: [plan.eventTerms + ["stamp = 0"]])
    }

    func forEachEvent(
        where terms: [String], in order: EventOrder, naming: Naming, _ body: (Event, _ path: String) throws -> Bool
    ) throws {
        for id in try eventIDs(where: terms, in: order, naming: naming) {
            guard let found = try event(id) else { throw StoreError.damagedRow(at: location) }
            guard try body(found.event, found.path) else { return }
        }
    }

    /// Only the ids are sorted, and each event is fetched as its turn comes.
    func eventIDs(where terms: [String], in order: EventOrder, naming: Naming) throws -> [Int64] {
        self.naming = naming
        let sorting =
            switch order {
            case .any: "account, id"
            case .files: "file, sequence, id"
            case .newestFirst: "dated DESC, date DESC, content, serial"
            }
        var ids: [Int64] = []
        let source = order == .files ? "event_facts JOIN event_stacks USING (id)" : "event_facts"
        try database.run("SELECT id FROM \(source) WHERE \(terms.conjunction) ORDER BY \(sorting)") {
            ids.append($0.integer(0))
        }
        return ids
    }

    func event(_ id: Int64) throws -> (event: Event, path: String, size: Int)? {
        var found: (Event, String, Int)?
        let sql = "SELECT body, file || entry, serial FROM event_stacks JOIN event_facts USING (id) WHERE id = ?"
        try database.run(sql, .integer(id)) { row in
            var event = try Unpacker.unpack(row.blob(0)) { $0.event() }
            event.serial = row.integer(2)
            found = (event, row.text(1), row.blob(0).count)
        }
        return found
    }

    // MARK: The dialect's functions

    /// SQLite has no lists, so these work on the blobs that stand for them.
    private func addFunctions() {
        typealias Function = @convention(c) (OpaquePointer?, Int32, UnsafeMutablePointer<OpaquePointer?>?) -> Void
        let tag: Function = { context, _, arguments in
            let values = Words(argument: arguments?[1])
            let place = Words(argument: arguments?[0]).firstIndex(of: sqlite3_value_int64(arguments?[2]))
            sqlite3_result_int64(context, place.flatMap { $0 < values.count ? values[$0] : nil } ?? Tags.absent)
        }
        let stamp: Function = { context, _, arguments in
            let facts = Unmanaged<SQLiteFacts>.fromOpaque(sqlite3_user_data(context)).takeUnretainedValue()
            sqlite3_result_int64(context, facts.naming.stamp(for: Words(argument: arguments?[0])))
        }
        let hasAny: Function = { context, _, arguments in
            let facts = Unmanaged<SQLiteFacts>.fromOpaque(sqlite3_user_data(context)).takeUnretainedValue()
            sqlite3_result_int(
                context, Words(argument: arguments?[0]).contains(where: facts.wantedIDs.contains) ? 1 : 0)
        }
        let functions: [(String, Int32, Function)] = [("tag", 3, tag), ("stamp_of", 1, stamp), ("has_any", 1, hasAny)]
        for (name, arguments, function) in functions {
            sqlite3_create_function(
                database.connection, name, arguments, SQLITE_UTF8, Unmanaged.passUnretained(self).toOpaque(), function,
                nil, nil)
        }
    }
}

extension Words {
    fileprivate init(argument: OpaquePointer?) {
        self.init(
            UnsafeRawBufferPointer(start: sqlite3_value_blob(argument), count: Int(sqlite3_value_bytes(argument))))
    }
}

extension DictionaryEntry {
    init(_ row: Database.Row) {
        self.init(id: row.integer(0), category: row.integer(1), body: Array(row.blob(2)))
    }
}
