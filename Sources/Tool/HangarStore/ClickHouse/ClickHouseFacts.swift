import HangarModel

/// Reads the facts of a store in ClickHouse. Each shard chooses its rows and groups them, and Hangar adds up the shards.
///
/// Each day is a partition, and facts are ordered by app, day and release. A question about one day reads the payloads
/// whose periods touch it, and no other partition.
///
/// | | In ClickHouse | In Hangar |
/// |---|---|---|
/// | Filters | Rows are chosen by numbers | Patterns are matched against the dictionary, so that no user's text enters SQL |
/// | Rates, exits and signposts | Sums and bins for each group; in a store of up to 32,768 metric payloads, the values | Percentiles, from those |
/// | `compare` | Sums, squares and products for each day, model and system | Intervals and verdicts |
/// | Causes | Weights for each distinct blame | The ranking. Events whose cached blame is out of date are fetched and named |
///
/// Sums are made of integers, in pieces, so they agree with a folder's to the last bit. There are no roll-ups, so a
/// question scans the days that it asks for, and more shards divide that scan.
struct ClickHouseFacts: FactEngine {
    private let cluster: Cluster

    init(_ cluster: Cluster) {
        self.cluster = cluster
    }

    var location: String { cluster.address.location }

    var dialect: SQLDialect {
        SQLDialect(
            tag: { "tag_values[indexOf(tag_keys, \($0))]" },
            hasAny: { column, numbers in "arrayExists(item -> \(numbers.sql(holding: "item")) OR item = 0, \(column))"
            },
            stamp: { naming in
                "\(naming.base) + arraySum(arrayMap(build -> \(Self.lookUp("build", in: naming.versions)), builds))"
            })
    }

    /// 0 for a number that the table lacks.
    private static func lookUp(_ number: String, in table: [Int64: Int64]) -> String {
        let pairs = [(key: 0, value: 0)] + table.sorted { $0.key < $1.key }
        let lists = [pairs.map(\.key), pairs.map(\.value)].map { "CAST([\($0.sqlList)] AS Array(UInt64))" }
        return "transform(\(number), \(lists[0]), \(lists[1]), toUInt64(0))"
    }

    func source(_ table: FactTable) -> String { "\(cluster.table(table.rawValue)) FINAL" }

    func forEach(_ select: Select, _ body: (Row) throws -> Void) throws { try cluster.forEach(select, body) }

    func entries(where condition: String) throws -> [DictionaryEntry] {
        let select = Select(
            integers: ["id", "category"], strings: ["body"],
            from: "\(cluster.table("dictionary")) FINAL WHERE \(condition)")
        return try cluster.rows(select, on: ClickHouseStore.home).map {
            DictionaryEntry(id: $0.integers[0], category: $0.integers[1], body: $0.blobs[0])
        }
    }

    func entries(withIDs ids: [Int64]) throws -> [DictionaryEntry] {
        try ids.sorted().chunks(of: 20_000).flatMap {
            try entries(where: "category = \(DictionaryEntry.Category.blame) AND \($0.sql(holding: "id"))")
        }
    }

    func census(account: (Int64) throws -> Context) throws -> Census {
        var census = Census()
        for partition in try PartitionCensus.all(in: cluster, keepsNew: false) {
            census.payloads += partition.payloads
            for line in partition.lines {
                if line.isOfMetrics { census.metricPayloads += line.count } else { census.events += line.count }
                census.history.note(try account(line.account).release, at: line.earliest, times: line.count)
            }
        }
        return census
    }

    /// Two copies that have one date are in one partition, so the plan's own dates bound what this reads.
    func copiesTerm(for plan: Plan) -> String {
        "content IN (SELECT content FROM \(source(.events)) WHERE \(plan.eventTerms.conjunction) GROUP BY content HAVING count(*) > 1)"
    }

    // MARK: Metrics

    /// The inner query adds up each series by value or by bin, and the outer one makes a row of each series.
    func addSums(
        _ plan: Plan, series: SeriesChoice, precision: Precision, to sums: inout [MetricSums],
        group: ([Int64]) throws -> Int
    ) throws {
        let column = series.hasFigures ? "report" : "cohort"
        let chosen = (0..<Series.limit).filter { series.contains(Series(number: $0)) }.sql(holding: "term.series")
        let choice = series.hasSignposts ? [] : [chosen, "term.signpost = ''"]
        let keys = groupColumns(of: plan) + ["spans", "term.series", "term.signpost"]
        let point = precision == .exact ? "term.value * (term.bin > 0)" : "toUInt64(term.bin)"
        let pieces =
            ExactSum.pieces(ofInteger: "term.times") + ExactSum.pieces(ofWeight: "term.value * toFloat64(term.times)")

        let keyNames = keys.indices.map { "key\($0)" }
        let pieceNames = pieces.indices.map { "piece\($0)" }
        let columns = zip(keys + [point] + pieces.map { "sum(\($0))" }, keyNames + ["point"] + pieceNames).map {
            "\($0) AS \($1)"
        }
        let inner = """
            SELECT \(columns.joined(separator: ", ")) FROM \(source(.metrics)) ARRAY JOIN \(column) AS term
            WHERE \((appTerms(of: plan) + plan.accountTerms + plan.metricTerms + choice).conjunction)
            GROUP BY \(keyNames.joined(separator: ", ")), point
            """
        let count =
            "if(piece0 + bitShiftRight(piece1, 32) > 4294967295, \(UInt64.max), bitShiftLeft(piece0, 32) + piece1)"
        let select = Select(
            integers: keyNames.dropLast() + pieceNames.map { "sum(\($0))" }, strings: [keyNames[keys.count - 1]],
            lists: ["groupArray(point)", "groupArray(toUInt64(\(count)))"],
            from: "(\(inner)) GROUP BY \(keyNames.joined(separator: ", "))")
        try cluster.forEach(select) { row in
            let place = try group(Array(row.integers.prefix(keys.count - 2)))
            try Self.add(row, from: keys.count - 2, precision: precision, to: &sums[growingTo: place])
        }
    }

    func installDays(_ plan: Plan, where condition: String, key: ([Int64]) throws -> GroupKey) throws -> [InstallDay] {
        let isWanted = (0..<Series.limit).filter { Series(number: $0).isUseOrAmount }.sql(holding: "number")
        let terms = appTerms(of: plan) + plan.accountTerms + plan.metricTerms + [condition]
        let select = Select(
            integers: ["install", "lot"] + plan.groupColumns,
            lists: [
                "arrayMap(kept -> toUInt64(kept), arrayFilter(number -> \(isWanted), cohort.series))",
                "arrayFilter((amount, number) -> \(isWanted), cohort.value, cohort.series)",
            ], from: "\(source(.metrics)) WHERE \(terms.conjunction)")
        var days: [InstallDay] = []
        try cluster.forEach(select) { row in
            let terms = zip(row.list(0), row.list(1)).map {
                (series: Int($0), value: Double(bitPattern: UInt64(bitPattern: $1)))
            }
            let key = try key(Array(row.integers[2...]))
            if let day = InstallDay(install: row.integers[0], lot: row.count(1), key: key, terms: terms) {
                days.append(day)
            }
        }
        return days
    }

    /// From that column on, the row has the series, its count's two pieces and its sum's four.
    private static func add(_ row: Row, from column: Int, precision: Precision, to sums: inout MetricSums) throws {
        let series = Series(number: row.count(column))
        guard (0..<Series.limit).contains(series.number) else { throw Unpacker.Damage() }
        let change: (inout Distribution) -> Void = { distribution in
            distribution.add(
                sum: ExactSum.weight(row.integers[(column + 3)...]),
                wideCount: ExactSum.wideInteger(row.integers[(column + 1)...]))
            for (point, count) in zip(row.list(1), row.list(2).map(UInt64.init(bitPattern:)))
            where series.hasPercentiles {
                switch precision {
                case .exact: distribution.keep(Double(bitPattern: UInt64(bitPattern: point)), count: count)
                case .rounded: distribution.rounded.add(count, to: Int(point) - 1)
                }
            }
        }
        guard !row.blobs[0].isEmpty else { return sums.own.update(series, change) }
        let name = try row.unpack(0) { SignpostName(category: $0.text(), name: $0.text()) }
        sums.signposts[name, default: SeriesSums()].update(series, change)
    }

    private func groupColumns(of plan: Plan) -> [String] {
        guard !plan.standIns.isEmpty else { return plan.groupColumns }
        // An account that is newer than the plan stands for itself.
        let standIn = Self.lookUp("account", in: plan.standIns)
        return ["if(\(standIn) = 0, account, \(standIn))"] + plan.groupColumns.dropFirst()
    }

    /// The tables are ordered by app first.
    private func appTerms(of plan: Plan) -> [String] { plan.takesAllAccounts ? [] : [plan.apps.sql(holding: "app")] }

    // MARK: Events

    func forEachClusterBatch(
        _ plan: Plan, naming: Naming, group: ([Int64]) throws -> Int, _ body: (StoredClusters) throws -> Void
    ) throws -> LeftOutEvents {
        let keys = groupColumns(of: plan)
        let grouping = EventGrouping(
            source: source(.events), terms: appTerms(of: plan) + plan.eventTerms,
            keys: keys + ["kind", "blames", "missing"], isLeftOut: "stamp != \(dialect.stamp(naming))",
            integers: [
                "kind", "count(*)", "sum(dated)", "minIf(day, dated = 1)", "maxIf(day, dated = 1)",
                "countIf(install != 0)",
            ] + keys,
            lists: ["blames", "missing", "sumForEach(weights)", "groupUniqArray(install)"])
        var clusters = StoredClusters()
        let stale = try grouping.forEachGroup(in: cluster) { row in
            let days = row.integers[2] > 0 ? row.integers[3]...row.integers[4] : nil
            try row.blobs[0].withUnsafeBytes { ids in
                try row.blobs[1].withUnsafeBytes { missing in
                    try clusters.add(
                        group: group(Array(row.integers[6...])), kind: row.integers[0], events: row.count(1),
                        days: days, eventsWithInstall: row.count(5),
                        ids: Words(ids), weights: row.list(2).chunks(of: 4).map(ExactSum.weight),
                        missing: Words(missing), installs: row.list(3))
                }
            }
            guard clusters.clusters.count == StoredClusters.batchLimit else { return }
            try body(clusters)
            clusters = StoredClusters()
        }
        try body(clusters)
        return stale
    }

    func countBlamedEvents(_ plan: Plan, _ body: (Row) throws -> Void) throws -> LeftOutEvents {
        let keys = plan.groupColumns + ["kind"]
        let grouping = EventGrouping(
            source: source(.events), terms: plan.eventTerms + ["length(blames) > 0 OR stamp = 0"], keys: keys,
            isLeftOut: "stamp = 0", integers: keys + ["count(*)"], lists: [])
        return try grouping.forEachGroup(in: cluster, body)
    }

    func forEachEvent(
        where terms: [String], in order: EventOrder, naming: Naming, _ body: (Event, _ path: String) throws -> Bool
    ) throws {
        struct Enough: Error {}
        // Each shard sorts its own rows by the file, if that is asked for, and then by these numbers.
        let keys =
            switch order {
            case .any: ["account", "serial"]
            case .files: ["sequence", "ordinal", "serial"]
            case .newestFirst: ["1 - toInt64(dated)", "0 - date", "content", "serial"]
            }
        let sorting = ((order == .files ? ["file"] : []) + keys).joined(separator: ", ")
        let select = Select(
            integers: keys, strings: ["file", "entry", "body"],
            from: "\(source(.events)) WHERE \(terms.conjunction) ORDER BY \(sorting)")
        let precedes: (Row, Row) -> Bool = { left, right in
            if order == .files, left.blobs[0] != right.blobs[0] {
                return left.blobs[0].lexicographicallyPrecedes(right.blobs[0])
            }
            return left.integers.lexicographicallyPrecedes(right.integers)
        }
        do {
            try cluster.forEach(select, order: precedes) { row in
                var event = try row.unpack(2) { $0.event() }
                event.serial = row.integers.last
                guard try body(event, row.text(0) + row.text(1)) else { throw Enough() }
            }
        } catch is Enough {}
    }
}
