/// The tables on each shard, and the check that the shards are this store's.
struct ClickHouseSchema {
    static let version: Int = 2
    /// The table that held format 1's rows. While a shard has it, the store has not been upgraded.
    private static let formerTable: String = "reports"

    /// A server that is up answers these questions at once.
    private static let seconds: Int = 5
    /// Engines since 20.10 have these. They make a table sync what it writes.
    private static let syncing: [String] = [
        "fsync_after_insert", "fsync_part_directory", "min_rows_to_fsync_after_merge",
    ]

    /// Partitions go by the store's clock, since payloads' own dates could make any number of them.
    private static let tables: [(name: String, definition: String, granule: Int)] = [
        (
            "hangar",
            "(version UInt64, shard UInt64, shards UInt64, generation UInt64) ENGINE = MergeTree ORDER BY version", 8192
        ),
        (
            "originals",
            """
            (sequence UInt64, stored Int64, oldest Int64, newest Int64, pruned_before Int64, size UInt64,
            file String, entry String, zstd String)
            ENGINE = MergeTree PARTITION BY intDiv(stored, 2592000) ORDER BY sequence
            """, 256
        ),
        (
            "payloads",
            """
            (high UInt64, low UInt64, generation UInt64, standing UInt64, stored Int64, age Int64, file String,
            entry String, has_metrics UInt8, spans UInt8, context UInt64, dated UInt8, date Int64, last_date Int64,
            day Int64,
            terms Nested(series UInt64, bin UInt32, value Float64, times UInt64),
            cohort Nested(place UInt16, occurred UInt8, used Float64, used_square Float64, amount Float64,
                amount_square Float64, product Float64),
            events Nested(sequence UInt64, context UInt64, dated UInt8, date Int64, last_date Int64, kind UInt8,
            body String))
            ENGINE = ReplacingMergeTree(standing) PARTITION BY intDiv(stored, 2592000) ORDER BY (high, low)
            """, 512
        ),
        ("contexts", "(id UInt64, body String) ENGINE = ReplacingMergeTree ORDER BY id", 1024),
        ("tokens", "(made UInt64, upload String, admin String) ENGINE = MergeTree ORDER BY made", 1024),
        ("series", "(id UInt64, body String) ENGINE = ReplacingMergeTree ORDER BY id", 1024),
        (
            "symbol_files",
            """
            (uuid String, detail UInt64, digest UInt64, size UInt64, added Int64, name String)
            ENGINE = ReplacingMergeTree(detail) ORDER BY uuid
            """, 1024
        ),
        (
            "symbol_pieces",
            "(digest UInt64, start UInt64, bytes String) ENGINE = ReplacingMergeTree ORDER BY (digest, start)", 64
        ),
        (
            "names",
            """
            (uuid String, detail UInt64, address UInt64, body String)
            ENGINE = ReplacingMergeTree ORDER BY (uuid, detail, address)
            """, 1024
        ),
        (
            "libraries",
            "(uuid String, name String, generation UInt64) ENGINE = ReplacingMergeTree(generation) ORDER BY uuid", 1024
        ),
        (
            "ranges",
            """
            (uuid String, start UInt64, name String, distance UInt64, generation UInt64)
            ENGINE = ReplacingMergeTree(distance) ORDER BY (uuid, start, name, generation)
            """, 1024
        ),
    ]

    let cluster: Cluster

    /// Only reads until it knows that the store is Hangar's and unfinished, so one that is refused is left as it was.
    func open(creates: Bool) throws {
        var marked: [Int] = []
        for shard in cluster.shards {
            let names: [String] = try tableNames(on: shard)
            guard names.isEmpty || names.contains("hangar") else {
                throw cluster.fault("holds a database that is not Hangar's")
            }
            if try !names.isEmpty && generation(on: shard) != nil { marked.append(shard) }
        }
        guard marked != cluster.shards else { return }
        if marked.isEmpty {
            guard creates else { throw StoreError.absent(at: cluster.address.location) }
            for shard in cluster.shards { try create(on: shard) }
        }
        // No shard is marked until all have their tables, so one that has none now has lost them.
        for shard in cluster.shards where try !tableNames(on: shard).contains("hangar") {
            throw cluster.fault("has lost its shard at \(cluster.address.hosts[shard])")
        }
        try mark(generation: 0)
    }

    /// Whether the rows are still those of an older format, or an upgrade from that was cut off.
    func needsUpgrade() throws -> Bool {
        try cluster.shards.contains { try tableNames(on: $0).contains(Self.formerTable) }
    }

    /// `fill` writes the new rows. The new version is marked before that, so that an older Hangar has stopped writing
    /// originals that `fill` would miss. Every step can be taken again.
    func upgrade(fill: (_ generation: UInt64) throws -> Void) throws {
        let generation = try generation()
        for shard in cluster.shards { try create(on: shard) }
        try mark(generation: generation)
        try fill(generation)
        try cluster.run("TRUNCATE TABLE \(cluster.table("names"))")
        try cluster.run("DROP TABLE IF EXISTS \(cluster.table(Self.formerTable))")
    }

    func hasTable(_ name: String) throws -> Bool { try tableNames(on: 0).contains(name) }

    /// How often the store has been reread. Throws unless every shard is up, in its place, and of this format.
    func generation() throws -> UInt64 {
        try cluster.shards.map { shard in
            guard let found = try generation(on: shard) else { throw StoreError.absent(at: cluster.address.location) }
            return found
        }.max() ?? 0
    }

    func mark(generation: UInt64) throws {
        let rows: [Packer] = cluster.shards.map { shard in
            var row: Packer = Packer()
            for number in [Self.version, shard, cluster.shards.count] { row.fixed(UInt64(number)) }
            row.fixed(generation)
            return row
        }
        try cluster.insert(rows, into: "hangar")
    }

    private func generation(on shard: Int) throws -> UInt64? {
        let marks: [Row] = try cluster.rows(
            Cluster.Select(
                integers: ["version", "shard", "shards", "generation"], from: cluster.table("hangar"),
                seconds: Self.seconds), on: [shard])
        if let newest = marks.map({ $0.count(0) }).max(), newest > Self.version {
            throw StoreError.newer(format: newest, than: Self.version, at: cluster.address.location)
        }
        if let other = marks.first(where: { $0.count(1) != shard || $0.count(2) != cluster.shards.count }) {
            throw cluster.fault(
                "was made with \(cluster.address.hosts[shard]) as shard \(other.numbers[1] &+ 1) of \(other.count(2)): "
                    + "name the same shards, in the same order")
        }
        return marks.map { $0.numbers[3] }.max()
    }

    private func tableNames(on shard: Int) throws -> [String] {
        try names(in: "system.tables WHERE database = '\(cluster.address.database)'", on: shard)
    }

    private func names(in source: String, on shard: Int) throws -> [String] {
        try cluster.rows(Cluster.Select(strings: ["name"], from: source, seconds: Self.seconds), on: [shard])
            .map { $0.text(0) }
    }

    private func create(on shard: Int) throws {
        let settings: String = try Self.syncing.filter(names(in: "system.merge_tree_settings", on: shard).contains)
            .map { ", \($0) = 1" }.joined()
        try cluster.run("CREATE DATABASE IF NOT EXISTS `\(cluster.address.database)`", on: [shard])
        for table in Self.tables {
            try cluster.run(
                "CREATE TABLE IF NOT EXISTS \(cluster.table(table.name)) \(table.definition) "
                    + "SETTINGS index_granularity = \(table.granule)\(settings)", on: [shard])
        }
    }
}
