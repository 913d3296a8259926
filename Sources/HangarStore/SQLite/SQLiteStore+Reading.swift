import HangarModel

extension SQLiteStore {
    /// A filter as SQL. Names are matched here, against the few contexts, so that only numbers enter the query.
    struct Condition {
        let contexts: [Int64: Context]
        private let onContext: [String]
        private let onDate: [String]
        private let onKind: [String]

        init(_ filter: Filter, in database: Database) throws {
            var all: [Int64: Context] = [:]
            try database.run("SELECT id, body FROM contexts") { row in
                all[row.integer(0)] = try Unpacker.unpack(row.blob(1)) { $0.context() }
            }
            contexts = all
            let admitted: [Int64] = all.filter { filter.admits($0.value) }.keys.sorted()
            onContext =
                admitted.count == all.count ? [] : ["context IN (\(admitted.map(String.init).joined(separator: ",")))"]
            onDate = [filter.since.map { "last_date >= \($0)" }, filter.until.map { "date < \($0)" }].compactMap(\.self)
            onKind =
                filter.kinds.isEmpty ? [] : ["kind IN (\(filter.kinds.map { String($0.code) }.joined(separator: ",")))"]
        }

        /// For the table `metrics` or `events`. `undated` asks for the rows that fail only for want of a date.
        func sql(_ table: String, undated: Bool = false) -> String {
            let terms: [String] =
                onContext + (undated ? [onDate.isEmpty ? "0" : "date IS NULL"] : onDate)
                + (table == "events" ? onKind : [])
            return terms.isEmpty ? "1" : terms.joined(separator: " AND ")
        }

        func context(_ row: Database.Row) throws -> Context {
            guard let context = contexts[row.integer(0)] else { throw Unpacker.Damage() }
            return context
        }
    }

    package func inputs(matching filter: Filter) throws -> Inputs {
        let condition: Condition = try Condition(filter, in: database)
        var inputs: Inputs = Inputs()
        inputs.read = Int(try database.integer("SELECT count(*) FROM reports"))
        for table in ["metrics", "events"] where condition.sql(table) != "1" {
            let count: String = "SELECT count(*) FROM \(table)"
            inputs.filtered += Int(try database.integer("SELECT (\(count)) - (\(count) WHERE \(condition.sql(table)))"))
            inputs.undated += Int(try database.integer("\(count) WHERE \(condition.sql(table, undated: true))"))
        }
        return inputs
    }

    /// Each context's earliest date is at the start of its part of an index.
    package func releaseHistory() throws -> ReleaseHistory {
        let condition = try Condition(Filter(), in: database)
        var history = ReleaseHistory()
        for table in ["metrics", "events"] {
            let rows = "FROM \(table) WHERE context = contexts.id"
            let dates = "SELECT date \(rows) AND date NOT NULL ORDER BY date LIMIT \(ReleaseHistory.earliestKept)"
            let list = "SELECT ifnull(group_concat(date), '') FROM (\(dates))"
            try database.run("SELECT id, (\(list)) FROM contexts WHERE EXISTS (SELECT 1 \(rows))") { row in
                let release = try condition.context(row).release
                history.note(release, at: nil)
                for date in row.text(1).split(separator: ",") { history.note(release, at: Timestamp(date)) }
            }
        }
        return history
    }

    package func cohortTotals(matching filter: Filter) throws -> CohortTotals {
        var cohorts: CohortTotals = CohortTotals()
        try forEachMetrics(matching: filter, after: 0) { cohorts.add($0) }
        return cohorts
    }

    /// Those of reports numbered after `last`.
    func forEachMetrics(matching filter: Filter, after last: Int64, _ body: (Metrics) throws -> Void) throws {
        let condition: Condition = try Condition(filter, in: database)
        // The newest few rows are found sooner by their numbers than through the index.
        let table: String = last > 0 ? "metrics NOT INDEXED" : "metrics"
        let sql: String =
            "SELECT context, date, body FROM \(table) WHERE report > \(last) AND \(condition.sql("metrics"))"
        try database.run(sql) { row in
            let context: Context = try condition.context(row)
            try body(Unpacker.unpack(row.blob(2)) { $0.metrics(context: context, date: row.optionalInteger(1)) })
        }
    }

    package func forEachEvent(matching filter: Filter, _ body: (Event) -> Void) throws {
        let condition: Condition = try Condition(filter, in: database)
        let decoder: EventDecoder = EventDecoder(binaries: try binaries())
        try database.run("SELECT context, date, kind, body, last_date FROM events WHERE \(condition.sql("events"))") {
            try decoder.add(Self.start(of: $0, condition), body: $0.blob(3)).forEach(body)
        }
        try database.checkingRows { try decoder.finish().forEach(body) }
    }

    package func forEachEventWithPath(matching filter: Filter, _ body: (Event, _ path: String) -> Void) throws {
        // Only the numbers are sorted, and each event is fetched as its turn comes.
        var order: [(id: Int64, path: String)] = []
        let condition: Condition = try Condition(filter, in: database)
        try database.run(
            """
            SELECT chosen.id, file || entry FROM (SELECT id, report FROM events WHERE \(condition.sql("events"))) AS chosen
            JOIN reports ON reports.id = report JOIN originals ON originals.id = original ORDER BY file, chosen.id
            """
        ) { order.append(($0.integer(0), $0.text(1))) }
        let binaries: [Binary?] = try binaries()
        for (id, path) in order {
            try database.run("SELECT context, date, kind, body, last_date FROM events WHERE id = ?", .integer(id)) {
                let start: Event = try Self.start(of: $0, condition)
                body(try Unpacker.unpack($0.blob(3)) { $0.event(start, binaries: binaries) }, path)
            }
        }
    }

    /// Indexed by row.
    private func binaries() throws -> [Binary?] {
        var binaries: [Binary?] = [nil]
        try database.run("SELECT id, body FROM binaries ORDER BY id") { row in
            guard row.integer(0) == binaries.count else { throw Unpacker.Damage() }
            binaries.append(try Unpacker.unpack(row.blob(1)) { $0.binary() })
        }
        return binaries
    }

    /// What the columns say of an event.
    private static func start(of row: Database.Row, _ condition: Condition) throws -> Event {
        guard Kind.stored.indices.contains(Int(row.integer(2))) else { throw Unpacker.Damage() }
        var event = Event(
            kind: Kind.stored[Int(row.integer(2))], context: try condition.context(row), date: row.optionalInteger(1))
        if row.integer(4) != row.integer(1) { event.lastDate = row.integer(4) }
        return event
    }
}
