import HangarModel

extension ClickHouseStore {
    /// A filter as SQL. Names are matched here, against the contexts, so that only numbers enter the query.
    struct Condition {
        private let store: ClickHouseStore
        private let filter: Filter
        private var contexts: [UInt64: Context]
        /// Nil if the filter takes any context.
        private let admitted: [UInt64]?

        init(_ filter: Filter, in store: ClickHouseStore) throws {
            (self.store, self.filter) = (store, filter)
            contexts = try store.labels(in: "contexts") { $0.context() }
            admitted = filter.admitsEveryContext ? nil : contexts.filter { filter.admits($0.value) }.map(\.key)
        }

        /// `undated` asks for the rows that fail only for want of a date.
        func sql(ofEvents: Bool, undated: Bool = false) -> String {
            let prefix: String = ofEvents ? "events." : ""
            let dates: [String] = [
                filter.since.map { "\(prefix)last_date >= \($0)" }, filter.until.map { "\(prefix)date < \($0)" },
            ].compactMap(\.self)
            var terms: [String] = ofEvents ? [] : ["has_metrics = 1"]
            if let admitted { terms.append(admitted.sql(holding: "\(prefix)context")) }
            if ofEvents, !filter.kinds.isEmpty { terms.append(filter.kinds.map(\.code).sql(holding: "events.kind")) }
            if undated {
                terms.append(dates.isEmpty ? "0" : "\(prefix)dated = 0")
            } else if !dates.isEmpty {
                terms += ["\(prefix)dated = 1"] + dates
            }
            return terms.isEmpty ? "1" : terms.joined(separator: " AND ")
        }

        mutating func context(_ id: UInt64) throws -> Context {
            try store.label(id, among: &contexts, in: "contexts") { $0.context() }
        }
    }

    package func inputs(matching filter: Filter) throws -> Inputs {
        var inputs: Inputs = Inputs()
        inputs.read = try sums(["count()"], from: reports)[0]
        guard filter != Filter() else { return inputs }
        let condition: Condition = try Condition(filter, in: self)
        for ofEvents in [false, true] {
            let counts: [Int] = try sums(
                ["count()"] + [false, true].map { "sum(\(condition.sql(ofEvents: ofEvents, undated: $0)))" },
                from: reports + (ofEvents ? " ARRAY JOIN events" : " WHERE has_metrics = 1"))
            inputs.filtered += counts[0] - counts[1]
            inputs.undated += counts[2]
        }
        return inputs
    }

    package func releaseHistory() throws -> ReleaseHistory {
        var condition = try Condition(Filter(), in: self)
        var history = ReleaseHistory()
        for (prefix, rows) in [("", "WHERE has_metrics = 1"), ("events.", "ARRAY JOIN events")] {
            // Without FINAL, which is quicker: every copy of a payload has the same release and date.
            let keys = "\(prefix)context, \(prefix)dated, intDiv(\(prefix)date, 86400)"
            let select = Cluster.Select(
                integers: ["\(prefix)context", "\(prefix)dated", "min(\(prefix)date)", "count()"],
                from: "\(cluster.table("payloads")) \(rows) GROUP BY \(keys)")
            try cluster.forEach(select) { row in
                let date = row.numbers[1] == 1 ? row.integer(2) : nil
                history.note(try condition.context(row.numbers[0]).release, at: date, times: row.count(3))
            }
        }
        return history
    }

    package func forEachEvent(matching filter: Filter, _ body: (Event) -> Void) throws {
        var condition: Condition = try Condition(filter, in: self)
        try cluster.forEach(events(condition)) { body(try Self.event($0, &condition)) }
    }

    package func forEachEventWithPath(matching filter: Filter, _ body: (Event, _ path: String) -> Void) throws {
        var condition: Condition = try Condition(filter, in: self)
        var select: Cluster.Select = events(condition, then: "ORDER BY file, events.sequence")
        select.integers.append("events.sequence")
        select.strings += ["file", "entry"]
        let order: (Row, Row) -> Bool = {
            $0.strings[1] == $1.strings[1]
                ? $0.numbers[5] < $1.numbers[5] : $0.strings[1].lexicographicallyPrecedes($1.strings[1])
        }
        try cluster.forEach(select, order: order) { body(try Self.event($0, &condition), $0.text(1) + $0.text(2)) }
    }

    private func events(_ condition: Condition, then order: String = "") -> Cluster.Select {
        Cluster.Select(
            integers: ["events.context", "events.dated", "events.date", "events.kind", "events.last_date"],
            strings: ["events.body"],
            from: "\(reports) ARRAY JOIN events WHERE \(condition.sql(ofEvents: true)) \(order)")
    }

    private static func event(_ row: Row, _ condition: inout Condition) throws -> Event {
        guard row.count(3) < Kind.stored.count else { throw Unpacker.Damage() }
        var start = Event(
            kind: Kind.stored[row.count(3)], context: try condition.context(row.numbers[0]),
            date: row.numbers[1] == 1 ? row.integer(2) : nil)
        if row.numbers[4] != row.numbers[2] { start.lastDate = row.integer(4) }
        return try row.unpack(0) { unpacker in
            let binaries: [Binary?] = unpacker.list { $0.binary() }
            return unpacker.event(start, binaries: binaries)
        }
    }
}
