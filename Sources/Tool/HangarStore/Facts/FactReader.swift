import HangarDigests
import HangarModel

/// Asks a store's facts one question, in whichever engine they lie: `aggregate(filter, groupBy:)`, for metrics or for events.
///
/// It turns names into the store's numbers on the way in, and back on the way out. It is good for one `Store.readFacts`.
package final class FactReader {
    /// The groups that clusters refer to. One key may be at several places.
    package private(set) var groups: [GroupKey] = []

    private let engine: any FactEngine
    private var accounts: [Int64: Context] = [:]
    /// By a dimension's id, its values by their ids.
    private var values: [Int64: [Int64: String]] = [:]
    private var knownCensus: Census?
    private var knownCopies: [(filter: Filter, serials: [Int64], undated: Int)] = []

    init(_ engine: any FactEngine) throws {
        self.engine = engine
        try readAccounts()
    }

    package func census() throws -> Census {
        let census = try knownCensus ?? engine.census(account: account)
        knownCensus = census
        return census
    }

    // MARK: Metrics

    /// With `undated`, it adds up the payloads that fail the filter only for want of a date.
    package func aggregate(_ filter: Filter, groupBy query: MetricQuery, undated: Bool = false) throws -> [GroupKey:
        MetricSums]
    {
        var plan = try plan(filter, query.grouping)
        plan.takesUndated = undated
        var keys = Interner<GroupKey>()
        var places = GroupPlaces()
        var sums: [MetricSums] = []
        let precision = Precision(metricPayloads: try census().metricPayloads)
        try engine.addSums(plan, series: query.series, precision: precision, to: &sums) { numbers in
            try places.place(of: numbers) {
                var key = try key(for: numbers, in: plan, query.grouping)
                key.spansVersions = numbers.last == 1
                return Int(keys.number(for: key))
            }
        }
        return Dictionary(uniqueKeysWithValues: zip(keys.values, sums))
    }

    /// The metric payloads of the installs in these lots.
    package func installDays(matching filter: Filter, in lots: InstallLots) throws -> [InstallDay] {
        let grouping = Grouping(CohortTotals.dimensions)
        let plan = try plan(filter, grouping)
        var keys: [GroupKey] = []
        var places = GroupPlaces()
        let condition = "lot > 0 AND (lot <= \(lots.highest) OR \(lots.others.sorted().sql(holding: "lot")))"
        return try engine.installDays(plan, where: condition) { numbers in
            let place = try places.place(of: numbers) {
                keys.append(try key(for: numbers, in: plan, grouping))
                return keys.count - 1
            }
            return keys[place]
        }
    }

    // MARK: Events

    /// Hands out the events whose stored blame holds under this naming, and returns the others.
    package func aggregate(
        _ filter: Filter, groupBy grouping: Grouping, naming: Naming, _ body: (StoredClusters) throws -> Void
    ) throws -> LeftOutEvents {
        var plan = try plan(filter, grouping)
        plan.copies = try copies(matching: filter).serials
        var places = GroupPlaces()
        let group: ([Int64]) throws -> Int = { [unowned self] numbers in
            try places.place(of: numbers) {
                groups.append(try key(for: numbers, in: plan, grouping))
                return groups.count - 1
            }
        }
        return try engine.forEachClusterBatch(plan, naming: naming, group: group, body)
    }

    /// How many events of each kind count for some cause or for none, among those that have been blamed under any naming.
    package func countBlamedEvents(_ filter: Filter, groupBy grouping: Grouping) throws
        -> (counts: [GroupKey: [Kind: Int]], unblamed: LeftOutEvents)
    {
        var plan = try plan(filter, grouping)
        plan.copies = try copies(matching: filter).serials
        var rows: [Row] = []
        let unblamed = try engine.countBlamedEvents(plan) { rows.append($0) }
        let kindColumn = plan.groupColumns.count
        var counts: [GroupKey: [Kind: Int]] = [:]
        for row in rows {
            let code = row.count(kindColumn)
            guard Kind.stored.indices.contains(code) else { throw StoreError.damagedRow(at: engine.location) }
            counts[try key(for: row.integers, in: plan, grouping), default: [:]][Kind.stored[code], default: 0] +=
                row.count(kindColumn + 1)
        }
        return (counts, unblamed)
    }

    package func forEach(_ events: LeftOutEvents, naming: Naming, _ body: (Event) throws -> Void) throws {
        for terms in events.batches {
            try engine.forEachEvent(where: terms, in: .any, naming: naming) { event, _ in
                try body(event)
                return true
            }
        }
    }

    /// Stops when `body` returns false.
    package func forEachEvent(
        _ filter: Filter, _ selection: EventSelection, naming: Naming, _ body: (Event, _ path: String) throws -> Bool
    ) throws {
        var plan = try plan(filter)
        plan.copies = try copies(matching: filter).serials
        var terms = plan.eventTerms
        let isStale = "stamp != \(engine.dialect.stamp(naming))"
        if let installs = selection.installs { terms.append(installs.sql(holding: "install")) }
        if let serial = selection.serial { terms.append("serial = \(serial)") }
        if let weight = selection.sampleWeight { terms.append(sampleTerm(for: plan, weight: weight)) }
        if let ids = selection.blameIDs { terms.append("\(engine.dialect.hasAny("blames", ids)) OR \(isStale)") }
        try engine.forEachEvent(where: terms, in: selection.order, naming: naming, body)
    }

    /// Copies count too. With `undated`, those that fail the filter only for want of a date.
    package func countEvents(_ filter: Filter, undated: Bool = false) throws -> Int {
        var plan = try plan(filter)
        plan.takesUndated = undated
        var count = 0
        let select = Select(
            integers: ["count(*)"], from: "\(engine.source(.events)) WHERE \(plan.eventTerms.conjunction)")
        try engine.forEach(select) { count += $0.count(0) }
        return count
    }

    /// The events that pass the filter, its labels aside, and are poorer copies of others that do; and how many have no date.
    package func copies(matching whole: Filter) throws -> (serials: [Int64], undated: Int) {
        let filter = whole.withoutLabels
        if let known = knownCopies.first(where: { $0.filter == filter }) { return (known.serials, known.undated) }
        let plan = try plan(filter)
        let terms = ["content != 0", engine.copiesTerm(for: plan)] + plan.eventTerms
        let select = Select(
            integers: ["serial", "content", "dated", "date", "last_date", "rank"],
            from: "\(engine.source(.events)) WHERE \(terms.conjunction)")
        var found: [(serial: Int64, copy: DiagnosticCopy)] = []
        try engine.forEach(select) { row in
            let date = row.integers[2] == 1 ? row.integers[3] : nil
            let rank = Report.Rank(value: row.unsigned(5))
            found.append(
                (
                    row.integers[0],
                    DiagnosticCopy(content: row.integers[1], date: date, lastDate: row.integers[4], rank: rank)
                ))
        }
        let dated = Set(found.filter { $0.copy.occurrence != nil }.map(\.copy.content))
        var taken: Set<Int64> = []
        let poorer = found.sorted { ($1.copy.rank, $0.serial) < ($0.copy.rank, $1.serial) }.filter { _, copy in
            copy.occurrence == nil && dated.contains(copy.content)
                || !taken.insert(copy.occurrence ?? copy.content).inserted
        }
        let serials = poorer.map(\.serial)
        let undated = poorer.count { $0.copy.occurrence == nil }
        knownCopies.append((filter, serials, undated))
        return (serials, undated)
    }

    // MARK: The dictionary

    /// Throws unless it has them all.
    package func entries(withIDs ids: [Int64]) throws -> [DictionaryEntry] {
        let entries = try engine.entries(withIDs: ids)
        guard entries.count == ids.count else { throw StoreError.damagedRow(at: engine.location) }
        return entries
    }

    package func labelKeys() throws -> [String] {
        let names = try engine.entries(where: "category = \(DictionaryEntry.Category.dimension)").map {
            String(decoding: $0.body, as: UTF8.self)
        }
        return names.compactMap { ReportDimension.named($0)?.labelKey }.sorted()
    }

    /// Every value that any report has had.
    package func values(of dimension: ReportDimension) throws -> [String] {
        try values(of: DictionaryEntry(dimension).id).values.sorted()
    }

    /// How many metric payloads and events have each value. Nil, and quickly, where the whole store has few values.
    package func valueCounts(of dimension: ReportDimension, matching filter: Filter) throws -> [String: Int]? {
        let key = DictionaryEntry(dimension).id
        guard try values(of: key).count > Grouping.valueLimit else { return nil }
        var plan = try plan(filter, Grouping([dimension]))
        plan.copies = try copies(matching: filter).serials
        let tag = engine.dialect.tag(key)
        var counts: [String: Int] = [:]
        for (table, terms) in [(FactTable.metrics, plan.accountTerms + plan.metricTerms), (.events, plan.eventTerms)] {
            let select = Select(
                integers: [tag, "count(*)"], from: "\(engine.source(table)) WHERE \(terms.conjunction) GROUP BY \(tag)")
            try engine.forEach(select) { row in
                if let value = try value(row.integers[0], of: key) { counts[value, default: 0] += row.count(1) }
            }
        }
        return counts
    }

    // MARK: Between names and numbers

    private func plan(_ filter: Filter, _ grouping: Grouping = Grouping([])) throws -> Plan {
        let admitted = accounts.filter { filter.admits(account: $0.value) }
        let filters = try filter.attributes.map { dimension in
            try column(dimension) { value in
                var context = Context(source: .metrickit)
                dimension.assign(&context, value)
                return filter.admits(context, by: dimension)
            }
        }
        var plan = Plan(
            dialect: engine.dialect, accounts: admitted.keys.sorted(),
            apps: Set(admitted.values.map(\.release.appNumber)),
            takesAllAccounts: filter.patterns.keys.allSatisfy { $0.scope != .account }, filters: filters, filter: filter
        )
        plan.isByDay = grouping.isByDay
        plan.groups = try grouping.attributes.map { try column($0, taking: grouping.keptValues[$0]?.contains) }
        if !grouping.isByRelease {
            for alike in Dictionary(grouping: admitted, by: { Context(source: $1.source, release: $1.release.owner) })
                .values
            {
                for (id, _) in alike { plan.standIns[id] = alike[0].key }
            }
        }
        return plan
    }

    private func column(_ dimension: ReportDimension, taking isTaken: ((String) -> Bool)?) throws -> Plan.Column {
        let key = DictionaryEntry(dimension).id
        let taken = try isTaken.map { isTaken in try values(of: key).filter { isTaken($0.value) }.keys.sorted() }
        return Plan.Column(dimension: dimension, key: key, values: taken)
    }

    private func key(for numbers: [Int64], in plan: Plan, _ grouping: Grouping) throws -> GroupKey {
        var context = try account(numbers[0])
        if !grouping.isByRelease { context.release = context.release.owner }
        for (column, id) in zip(plan.groups, numbers.dropFirst(plan.isByDay ? 3 : 1)) {
            column.dimension.assign(&context, try value(id, of: column.key))
        }
        return GroupKey(context: context, day: plan.isByDay && numbers[1] == 1 ? numbers[2] : nil)
    }

    private func sampleTerm(for plan: Plan, weight: (Context, Kind) -> Double) -> String {
        let terms = Kind.allCases.flatMap { kind in
            let byWeight = Dictionary(grouping: plan.accounts) { id in
                accounts[id].map { weight($0, kind) } ?? .infinity
            }
            return byWeight.filter(\.key.isFinite).map { least, ids in
                ["kind = \(kind.code)", ids.sql(holding: "account"), "priority >= \(least.bitPattern)"].conjunction
            }
        }
        return (terms + ["0"]).joined(separator: " OR ")
    }

    // ClickHouse has no snapshots, so a fact may refer to an entry that was written after the others were read.

    private func account(_ id: Int64) throws -> Context {
        if accounts[id] == nil { try readAccounts() }
        guard let account = accounts[id] else { throw StoreError.damagedRow(at: engine.location) }
        return account
    }

    private func value(_ id: Int64, of key: Int64) throws -> String? {
        if id == Tags.absent { return nil }
        if id == Tags.others { return Grouping.otherValues }
        if let value = values[key]?[id] { return value }
        values[key] = nil
        guard let value = try values(of: key)[id] else { throw StoreError.damagedRow(at: engine.location) }
        return value
    }

    private func values(of key: Int64) throws -> [Int64: String] {
        if let known = values[key] { return known }
        let entries = try engine.entries(where: "category = \(key)")
        let found = Dictionary(uniqueKeysWithValues: entries.map { ($0.id, String(decoding: $0.body, as: UTF8.self)) })
        values[key] = found
        return found
    }

    private func readAccounts() throws {
        for entry in try engine.entries(where: "category = \(DictionaryEntry.Category.account)") {
            guard let account = try? entry.body.withUnsafeBytes({ try Unpacker.unpack($0) { $0.context() } }) else {
                throw StoreError.damagedRow(at: engine.location)
            }
            accounts[entry.id] = account
        }
    }
}

/// Remembers a place for each row of group columns. A row is known by its checksum, as a value is by its digest.
private struct GroupPlaces {
    private var checksums = RowInterner<SIMD2<Int32>>()
    private var places: [Int] = []

    mutating func place(of numbers: [Int64], new: () throws -> Int) rethrows -> Int {
        let number = Int(checksums.number(for: unsafeBitCast(numbers.withUnsafeBytes(checksum), to: SIMD2<Int32>.self)))
        if number == places.count { places.append(try new()) }
        return places[number]
    }
}

extension Release {
    /// ClickHouse orders its facts by this first.
    var appNumber: Int64 { Int64((app ?? "").stableHash >> 1) }
}

extension [MetricSums] {
    /// The sums at a place, which may be the next one that is free.
    subscript(growingTo place: Int) -> MetricSums {
        _read { yield self[place] }
        _modify {
            if place == count { append(MetricSums()) }
            yield &self[place]
        }
    }
}
