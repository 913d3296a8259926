import HangarModel

// A roll-up is the sums of one account's metric payloads, kept ahead of time in a cell for each value of some dimensions.
// Day, release, model and OS together are too sparse to roll up, so there are several small roll-ups, and a question reads
// the smallest that has its dimensions. A question that none fits, and the payloads that came since, are read from the facts.

/// One way of rolling up.
struct MetricRollUp {
    let id: Int64
    let isByDay: Bool
    /// The ids of its attributes.
    let keys: [Int64]
    let series: SeriesChoice

    /// Smallest first.
    private static let fixed: [MetricRollUp] =
        ([[], [.day]] + ReportDimension.attributes.flatMap { [[$0], [$0, .day]] }).map {
            MetricRollUp($0, series: .report)
        }
        + [[.day], CohortTotals.dimensions].map { MetricRollUp($0, series: .cohort) }

    private init(_ dimensions: [ReportDimension], series: SeriesChoice) {
        let keys = dimensions.filter { $0.scope == .attribute }.map { DictionaryEntry($0).id }
        self.init(isByDay: dimensions.contains(.day), keys: keys, series: series)
    }

    private init(isByDay: Bool, keys: [Int64], series: SeriesChoice) {
        self.isByDay = isByDay
        self.keys = keys
        self.series = series
        id = Int64("\(isByDay) \(keys) \(series.hasCohort)".stableHash >> 1)
    }

    static let fixedKeys = Set<Int64>(fixed.flatMap(\.keys))

    static func all(for labels: LabelKeys) -> [MetricRollUp] {
        fixed
            + labels.rolledUp.flatMap { key in
                [false, true].map { MetricRollUp(isByDay: $0, keys: [key], series: .report) }
            }
    }

    /// The smallest roll-up that has all of a plan's dimensions. Nil where none does.
    static func smallest(for plan: Plan, series: SeriesChoice, labels: LabelKeys) -> MetricRollUp? {
        // A label that the account has never had is absent from every cell of every roll-up, as it should be.
        let needed = (plan.filters + plan.groups).map(\.key).filter { fixedKeys.contains($0) || labels.mayHave($0) }
        return all(for: labels).first { rollUp in
            let hasSeries =
                (rollUp.series.hasCohort || !series.hasCohort) && (rollUp.series.hasFigures || !series.hasFigures)
            return hasSeries && (rollUp.isByDay || !plan.needsDays) && needed.allSatisfy(rollUp.keys.contains)
        }
    }
}

/// The label keys that an account's payloads have had. They come from the field, so only some get a roll-up.
struct LabelKeys {
    private static let rollUpLimit: Int = 8
    private static let listLimit: Int = 64

    private(set) var rolledUp: [Int64] = []
    /// Those with too many values, and those that came after the limit. Once this list is full, there may be any others.
    private var others: [Int64] = []

    init() {}

    init(_ bytes: UnsafeRawBufferPointer) throws {
        guard !bytes.isEmpty else { return }
        (rolledUp, others) = try Unpacker.unpack(bytes) { ($0.words(), $0.words()) }
    }

    var bytes: [UInt8] {
        Packer.pack { packer in
            packer.words(rolledUp)
            packer.words(others)
        }
    }

    func mayHave(_ key: Int64) -> Bool {
        others.count >= Self.listLimit || rolledUp.contains(key) || others.contains(key)
    }

    /// Returns whether the key is new and gets a roll-up, which then needs all the account's payloads.
    mutating func note(_ key: Int64) -> Bool {
        guard !mayHave(key) else { return false }
        guard rolledUp.count < Self.rollUpLimit else {
            others.append(key)
            return false
        }
        rolledUp.append(key)
        return true
    }

    mutating func giveUp(_ key: Int64) {
        rolledUp.removeAll { $0 == key }
        others.append(key)
    }
}

/// A row of the table `accounts`.
struct RolledAccount {
    let id: Int64
    /// The last fact that is in its roll-ups. With 0, it has none, whatever cells are left over.
    var through: Int64 = 0
    var labels = LabelKeys()

    init(_ id: Int64, in database: Database) throws {
        self.id = id
        try database.run(
            "SELECT rolled_through, labels FROM accounts WHERE id = ? AND rolled_through > 0", .integer(id)
        ) { row in
            through = row.integer(0)
            labels = try LabelKeys(row.blob(1))
        }
        // A Hangar that knew fewer dimensions made fewer roll-ups.
        let hasCells = "SELECT EXISTS (SELECT 1 FROM rollups WHERE account = ? AND rollup = ?)"
        for rollUp in MetricRollUp.all(for: LabelKeys()) where through > 0 {
            if try database.integer(hasCells, .integer(id), .integer(rollUp.id)) == 0 { through = 0 }
        }
    }

    /// What follows `FROM` for its facts that are not in the roll-ups. The newest few are found soonest by their ids.
    var backlog: String { "metric_facts \(through > 0 ? "NOT INDEXED " : "")WHERE account = ?1 AND id > ?2" }
}

extension SQLiteStore {
    /// Each account has a transaction of its own, so that uploads wait for one at most.
    package func rollUp(backlog: Int) throws {
        try folder.locked(followReplacement)
        let payloads = try database.integer("SELECT sum(metrics) FROM accounts")
        guard Precision(metricPayloads: Int(payloads)) == .rounded else { return }
        var due: [Int64] = []
        try database.run("SELECT id FROM accounts WHERE backlog >= ?", .integer(Int64(max(backlog, 1)))) {
            due.append($0.integer(0))
        }
        for id in due {
            try change {
                try folder.holdReserve()
                try database.script("PRAGMA cache_size = 2000")
                var builder = RollUpBuilder(database, account: try RolledAccount(id, in: database))
                try builder.run()
            }
        }
    }
}

/// Adds an account's backlog to its roll-ups.
private struct RollUpBuilder {
    private struct CellKey: Hashable {
        let day: Day?
        let values: [Int64]
        let part: Int64
        let spans: Int64
    }

    private struct Cell {
        var sums = MetricSums()
        /// The bounds of its payloads' first seconds, and of their last.
        var starts: (least: Timestamp, most: Timestamp) = (.max, .min)
        var ends: (least: Timestamp, most: Timestamp) = (.max, .min)

        mutating func cover(starts more: (Timestamp, Timestamp), ends moreEnds: (Timestamp, Timestamp)) {
            starts = (min(starts.least, more.0), max(starts.most, more.1))
            ends = (min(ends.least, moreEnds.0), max(ends.most, moreEnds.1))
        }
    }

    /// The cells in memory are written after this many facts, which bounds them to some tens of megabytes.
    private static let factsAtOnce: Int = 30_000

    private let database: Database
    private var account: RolledAccount
    private var rollUps: [(rollUp: MetricRollUp, cells: [CellKey: Cell])] = []

    init(_ database: Database, account: RolledAccount) {
        self.database = database
        self.account = account
    }

    mutating func run() throws {
        let id = Database.Value.integer(account.id)
        var needsAll = account.through == 0
        try database.run("SELECT DISTINCT tag_keys FROM \(account.backlog)", id, .integer(account.through)) { row in
            for key in row.words(0) where !MetricRollUp.fixedKeys.contains(key) && account.labels.note(key) {
                needsAll = true
            }
        }
        if needsAll {
            account.through = 0
            try database.run("DELETE FROM rollups WHERE account = ?", id)
        }
        rollUps = MetricRollUp.all(for: account.labels).map { ($0, [:]) }

        var count = 0
        var last = account.through
        let sql =
            "SELECT id, dated, day, date, last_date, tag_keys, tag_values, part, spans, body FROM \(account.backlog)"
        try database.run(sql, id, .integer(account.through)) { row in
            try add(row)
            last = max(last, row.integer(0))
            count += 1
            if count % Self.factsAtOnce == 0 { try write() }
        }
        try write()
        try database.run(
            "UPDATE accounts SET rolled_through = ?, labels = ?, backlog = 0 WHERE id = ?", .integer(last),
            .blob(account.labels.bytes), id)
    }

    private mutating func add(_ row: Database.Row) throws {
        let metrics = try Unpacker.unpack(row.blob(9)) { $0.metrics() }
        let reportTerms = Terms(metrics, choosing: .report)
        let cohortTerms = Terms(metrics, choosing: .cohort)
        let tags = Tags(keys: Array(row.words(5)), values: Array(row.words(6)))
        let day = row.integer(1) == 1 ? row.integer(2) : nil
        let start = row.integer(3)
        let end = row.integer(4)
        let part = row.integer(7)
        let spans = row.integer(8)
        for index in rollUps.indices {
            let rollUp = rollUps[index].rollUp
            guard part == 0 || rollUp.keys == [part] else { continue }
            let key = CellKey(
                day: rollUp.isByDay ? day : nil, values: rollUp.keys.map { tags[$0] }, part: part, spans: spans)
            Self.add(
                rollUp.series.hasCohort ? cohortTerms : reportTerms, from: start, to: end,
                into: &rollUps[index].cells[key, default: Cell()])
        }
        try giveUpCrowdedLabels { $0.cells.count }
    }

    private static func add(_ terms: Terms, from start: Timestamp, to end: Timestamp, into cell: inout Cell) {
        cell.sums.add(terms, .rounded)
        cell.cover(starts: (start, start), ends: (end, end))
    }

    /// A label with very many values, such as a user's name, would have as many cells as there are payloads.
    private mutating func giveUpCrowdedLabels(cells: ((rollUp: MetricRollUp, cells: [CellKey: Cell])) throws -> Int)
        throws
    {
        for key in account.labels.rolledUp {
            guard let whole = rollUps.first(where: { $0.rollUp.keys.first == key }),
                try cells(whole) > Grouping.valueLimit
            else { continue }
            account.labels.giveUp(key)
            for (rollUp, _) in rollUps where rollUp.keys == [key] {
                try database.run(
                    "DELETE FROM rollups WHERE account = ? AND rollup = ?", .integer(account.id), .integer(rollUp.id))
            }
            rollUps.removeAll { $0.rollUp.keys == [key] }
        }
    }

    private mutating func write() throws {
        for index in rollUps.indices {
            let rollUp = rollUps[index].rollUp
            for (key, cell) in rollUps[index].cells.sorted(by: { $0.key.day ?? 0 < $1.key.day ?? 0 }) {
                try write(cell, at: key, of: rollUp)
            }
            rollUps[index].cells = [:]
        }
        try giveUpCrowdedLabels { [database, id = account.id] in
            Int(
                try database.integer(
                    "SELECT count(*) FROM rollups WHERE account = ? AND rollup = ?", .integer(id),
                    .integer($0.rollUp.id)))
        }
    }

    /// A cell's `date` is its latest start and its `last_date` its earliest end. So a filter that would pass a fact with
    /// those dates passes all of the cell.
    private func write(_ fresh: Cell, at key: CellKey, of rollUp: MetricRollUp) throws {
        var cell = fresh
        let place: [Database.Value] = [
            .integer(rollUp.id), .integer(account.id), .flag(key.day != nil), .integer(key.day ?? 0),
            .words(key.values), .integer(key.part), .integer(key.spans),
        ]
        let sql = """
            SELECT earliest, date, last_date, latest, body FROM rollups
            WHERE rollup = ? AND account = ? AND dated = ? AND day = ? AND tag_values = ? AND part = ? AND spans = ?
            """
        try database.run(sql, place) { row in
            cell.cover(starts: (row.integer(0), row.integer(1)), ends: (row.integer(2), row.integer(3)))
            try Unpacker.unpack(row.blob(4)) { $0.addSums(to: &cell.sums, choosing: rollUp.series) }
        }
        let bounds = [cell.starts.least, cell.starts.most, cell.ends.least, cell.ends.most].map(Database.Value.integer)
        try database.run(
            """
            REPLACE INTO rollups (rollup, account, dated, day, tag_values, part, spans, earliest, date, last_date, latest, tag_keys, body)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """, place + bounds + [.words(rollUp.keys), .blob(Packer.pack { $0.sums(cell.sums) })])
    }
}
