import HangarModel

/// How many payloads one partition of one shard holds, and of which releases.
///
/// Every answer says how much the whole store has, and counting that would read every partition. So each one's census is
/// kept, with a hash of the names of its parts. Any insert, merge or removal changes those names.
struct PartitionCensus {
    struct Line {
        let isOfMetrics: Bool
        let account: Int64
        let count: Int
        let earliest: Timestamp?
    }

    private(set) var payloads: Int = 0
    private(set) var lines: [Line] = []

    static func all(in cluster: Cluster, keepsNew: Bool) throws -> [PartitionCensus] {
        try cluster.shards.flatMap { shard in
            let parts = try partsByPeriod(in: cluster, on: shard)
            var known: [Int64: PartitionCensus] = [:]
            try cluster.forEach(
                Select(integers: ["period", "parts"], strings: ["body"], from: cluster.table("census")), on: [shard]
            ) { row in
                if parts[row.integers[0]] == row.integers[1] {
                    known[row.integers[0]] = try row.unpack(0, PartitionCensus.init)
                }
            }
            let counted = try count(periods: parts.keys.filter { known[$0] == nil }, in: cluster, on: shard)
            if keepsNew {
                var rows = cluster.shards.map { _ in Packer() }
                for (period, census) in counted {
                    rows[shard].row([period, parts[period] ?? 0], strings: [census.bytes])
                }
                try cluster.insert(rows, into: "census")
            }
            return Array(known.values) + counted.values
        }
    }

    /// A partition's name, as `DROP PARTITION` takes it, and its period.
    static func partitions(in cluster: Cluster, on shard: Int) throws -> [(
        table: String, partition: String, period: Int64, part: String
    )] {
        let tables = ClickHouseSchema.partitionedTables.map { "'\($0)'" }.joined(separator: ", ")
        let source = "system.parts WHERE active AND database = '\(cluster.address.database)' AND table IN (\(tables))"
        return try cluster.rows(Select(strings: ["table", "partition_id", "name"], from: source), on: [shard]).map {
            row in
            // The id of a partition with a key of whole numbers is those numbers, with dashes between.
            guard let period = Int64(row.text(1).prefix { $0 != "-" }),
                row.text(1).allSatisfy({ $0.isNumber || $0 == "-" })
            else {
                throw cluster.fault("has a partition that is not Hangar's")
            }
            return (row.text(0), "ID '\(row.text(1))'", period, row.text(2))
        }
    }

    private static func partsByPeriod(in cluster: Cluster, on shard: Int) throws -> [Int64: Int64] {
        try partitions(in: cluster, on: shard).reduce(into: [:]) { hashes, part in
            hashes[part.period, default: 0] &+= Int64(bitPattern: "\(part.table) \(part.part)".stableHash)
        }
    }

    private static func count(periods: [Int64], in cluster: Cluster, on shard: Int) throws -> [Int64: PartitionCensus] {
        guard !periods.isEmpty else { return [:] }
        var counted = Dictionary(uniqueKeysWithValues: periods.map { ($0, PartitionCensus()) })
        let chosen = periods.sql(holding: "period")
        let originals = "\(cluster.table("payload_originals")) FINAL WHERE \(chosen) GROUP BY period"
        try cluster.forEach(Select(integers: ["period", "count(*)"], from: originals), on: [shard]) {
            counted[$0.integers[0]]?.payloads = $0.count(1)
        }
        for table in FactTable.allCases {
            let wholes = table == .metrics ? " AND part = 0" : ""
            let source =
                "\(cluster.table(table.rawValue)) FINAL WHERE \(chosen)\(wholes) GROUP BY period, account, dated, day"
            try cluster.forEach(
                Select(integers: ["period", "account", "count(*)", "dated", "min(date)"], from: source), on: [shard]
            ) { row in
                let earliest = row.integers[3] == 1 ? row.integers[4] : nil
                counted[row.integers[0]]?.lines.append(
                    Line(
                        isOfMetrics: table == .metrics, account: row.integers[1], count: row.count(2),
                        earliest: earliest))
            }
        }
        return counted
    }

    private init() {}

    private init(_ unpacker: inout Unpacker) {
        payloads = unpacker.count()
        lines = unpacker.list {
            Line(isOfMetrics: $0.flag(), account: $0.word(), count: $0.count(), earliest: $0.optional { $0.word() })
        }
    }

    private var bytes: [UInt8] {
        Packer.pack { packer in
            packer.count(payloads)
            packer.list(lines) { packer, line in
                packer.flag(line.isOfMetrics)
                packer.word(line.account)
                packer.count(line.count)
                packer.optional(line.earliest) { $0.word($1) }
            }
        }
    }
}
