/// The tables on each shard, and the check that the shards are this store's.
///
/// | Table | Holds |
/// |---|---|
/// | `payload_originals`, `payloads` | Each payload, compressed as in a folder; and which are whole, in their richest copies |
/// | `metric_facts`, `event_facts` | What was read from them. Each is a `ReplacingMergeTree`, read with `FINAL` |
/// | `dictionary`, `census` | What the numbers in those rows stand for, and a cache of each partition's counts |
/// | `settings` | As in a folder |
/// | `tokens` | A collector's own tokens: `SELECT upload, admin FROM tokens ORDER BY made LIMIT 1` |
/// | `symbol_files`, `symbol_pieces`, `names` | The symbol files, and a cache of the names found in them |
/// | `libraries`, `ranges` | The system's names |
struct ClickHouseSchema {
    static let version: Int = 2
    /// The tables that only format 1 had. While a shard has the first, the store has not been upgraded.
    private static let formerTables: [String] = ["reports", "originals", "contexts", "series"]

    /// What every row of a payload starts with, in each table that has any.
    ///
    /// - `high` and `low` are its fingerprint, and `period` is its partition.
    /// - `standing` is how often the store has been reread, and below that the copy's rank. Of rows with one key, the table
    ///   keeps the highest.
    /// - `place` stands for the keys of all its rows. Copies with different places do not replace each other by themselves.
    static let payloadColumns: [String] = ["period", "high", "low", "standing", "place", "age", "install"]
    /// What `Plan` filters and groups by, apart from the tags. `ordinal` is the fact's place in its payload.
    static let factColumns: [String] =
        payloadColumns + ["ordinal", "app", "account", "dated", "day", "date", "last_date"]
    static let eventColumns: (integers: [String], strings: [String], lists: [String]) = (
        factColumns + ["kind", "serial", "content", "rank", "priority", "sequence", "stamp"],
        ["file", "entry", "body"],
        ["tag_keys", "tag_values", "builds", "blames", "weights", "missing"]
    )
    /// The tables that are partitioned by period. Removals take them in this order, so that a reread cannot bring back what
    /// a removal that was cut off had taken.
    static let partitionedTables: [String] = ["payload_originals", "metric_facts", "event_facts"]

    /// The second part of the partition's key is always 0. It makes the server keep the range of those two columns for
    /// each part, by which it passes over those outside a filter's dates.
    private static let factEngine: String = """
        ENGINE = ReplacingMergeTree(standing) PARTITION BY (period, date > last_date)
        ORDER BY (app, day, account, high, low, ordinal)
        """
    private static let terms: String = "Nested(signpost String, series UInt16, bin UInt16, value Float64, times UInt64)"

    private static func columns(integers: [String], strings: [String] = [], lists: [String] = []) -> String {
        let signed: Set = ["period", "age", "day", "date", "last_date"]
        let numbers = integers.map { "\($0) \(signed.contains($0) ? "Int64" : "UInt64")" }
        return (numbers + strings.map { "\($0) String" } + lists.map { "\($0) Array(UInt64)" }).joined(separator: ", ")
    }

    /// A server that is up answers these questions at once.
    private static let seconds: Int = 5
    /// Engines since 20.10 have these. They make a table sync what it writes.
    private static let syncing: [String] = [
        "fsync_after_insert", "fsync_part_directory", "min_rows_to_fsync_after_merge",
    ]

    private static let tables: [(name: String, definition: String, granule: Int)] = [
        (
            "hangar",
            "(version UInt64, shard UInt64, shards UInt64, generation UInt64) ENGINE = MergeTree ORDER BY version", 8192
        ),
        ("settings", "(name String, rank Int64, value String) ENGINE = MergeTree ORDER BY (name, rank)", 1024),
        (
            "payloads",
            "(\(columns(integers: payloadColumns))) ENGINE = ReplacingMergeTree(standing) ORDER BY (high, low, place)",
            512
        ),
        (
            "payload_originals",
            """
            (\(columns(integers: payloadColumns + ["size"], strings: ["record"])))
            ENGINE = ReplacingMergeTree(standing) PARTITION BY period ORDER BY (high, low)
            """, 256
        ),
        (
            "metric_facts",
            """
            (\(columns(integers: factColumns + ["part", "spans", "lot"], lists: ["tag_keys", "tag_values"])),
            report \(terms), cohort \(terms)) \(factEngine)
            """, 512
        ),
        (
            "event_facts",
            "(\(columns(integers: eventColumns.integers, strings: eventColumns.strings, lists: eventColumns.lists))) \(factEngine)",
            512
        ),
        (
            "dictionary",
            "(id UInt64, category UInt64, body String) ENGINE = ReplacingMergeTree ORDER BY (category, id)", 1024
        ),
        ("census", "(period Int64, parts UInt64, body String) ENGINE = ReplacingMergeTree ORDER BY period", 1024),
        ("tokens", "(made UInt64, upload String, admin String) ENGINE = MergeTree ORDER BY made", 1024),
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
            let names = try tableNames(on: shard)
            guard names.isEmpty || names.contains("hangar") else {
                throw cluster.fault("holds a database that is not Hangar's")
            }
            if try !names.isEmpty && generation(on: shard) != nil { marked.append(shard) }
        }
        guard marked != cluster.shards else { return }
        if marked.isEmpty {
            guard creates else { throw StoreError.absent(at: cluster.address.location) }
            for shard in cluster.shards { try create(on: shard) }
            try keep(InstallKey.newSetting(), named: .installKey)
        }
        // No shard is marked until all have their tables, so one that has none now has lost them.
        for shard in cluster.shards where try !tableNames(on: shard).contains("hangar") {
            throw cluster.fault("has lost its shard at \(cluster.address.hosts[shard])")
        }
        try mark(generation: 0)
    }

    /// Whether the rows are still those of an older format, or an upgrade from that was cut off.
    func needsUpgrade() throws -> Bool {
        try cluster.shards.contains { try tableNames(on: $0).contains(Self.formerTables[0]) }
    }

    /// `fill` writes the new rows. The new version is marked before that, so that an older Hangar has stopped writing
    /// originals that `fill` would miss. Every step can be taken again.
    func upgrade(fill: (_ generation: UInt64) throws -> Void) throws {
        let generation = try generation()
        for shard in cluster.shards { try requireRoomToUpgrade(on: shard) }
        for shard in cluster.shards { try create(on: shard) }
        if try settings(named: .installKey).isEmpty { try keep(InstallKey.newSetting(), named: .installKey) }
        try mark(generation: generation)
        try fill(generation)
        try cluster.run("TRUNCATE TABLE \(cluster.table("names"))")
        try dropFormerTables()
    }

    func dropFormerTables() throws {
        let present = Set(try cluster.shards.flatMap(tableNames))
        for name in Self.formerTables where present.contains(name) {
            try cluster.run("DROP TABLE IF EXISTS \(cluster.table(name))")
        }
    }

    /// Older servers do not say how much room they have.
    private func requireRoomToUpgrade(on shard: Int) throws {
        guard try names(in: "system.tables WHERE database = 'system'", on: shard).contains("disks") else { return }
        let ours =
            "system.parts WHERE active AND database = '\(cluster.address.database)' AND table IN ('reports', 'originals')"
        let needed =
            try 2
            * cluster.rows(Select(integers: ["sum(bytes_on_disk)"], from: ours), on: [shard]).reduce(0) {
                $0 + $1.integers[0]
            }
        let free = try cluster.rows(Select(integers: ["free_space"], from: "system.disks"), on: [shard]).map {
            $0.unsigned(0)
        }
        guard let room = free.max(), room < needed else { return }
        let reason =
            "needs \(needed / 1_000_000 + 1) MB of free room on \(cluster.address.hosts[shard]) to be upgraded. It was not changed"
        throw StoreError(location: cluster.address.location, reason: reason, cause: .fullDisk)
    }

    func settings(named name: SettingName, fromRank lowest: Int64 = .min + 1) throws -> [Setting] {
        guard try hasTable("settings") else { return [] }
        let source =
            "\(cluster.table("settings")) WHERE name = '\(name.rawValue)' AND rank >= \(lowest) ORDER BY rank, value"
        let select = Select(integers: ["rank"], strings: ["value"], from: source, seconds: Cluster.writeSeconds)
        return try cluster.rows(select, on: ClickHouseStore.home).map {
            Setting(rank: $0.integers[0], value: $0.blobs[0])
        }
    }

    func keep(_ setting: Setting, named name: SettingName) throws {
        var row = Packer()
        row.text(name.rawValue)
        row.word(setting.rank)
        row.blob(setting.value)
        try cluster.insert([row], into: "settings")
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
        let rows = cluster.shards.map { shard in
            var row = Packer()
            for number in [Self.version, shard, cluster.shards.count] { row.fixed(UInt64(number)) }
            row.fixed(generation)
            return row
        }
        try cluster.insert(rows, into: "hangar")
    }

    private func generation(on shard: Int) throws -> UInt64? {
        let marks = try cluster.rows(
            Select(
                integers: ["version", "shard", "shards", "generation"], from: cluster.table("hangar"),
                seconds: Self.seconds), on: [shard])
        if let newest = marks.map({ $0.count(0) }).max(), newest > Self.version {
            throw StoreError.newer(format: newest, than: Self.version, at: cluster.address.location)
        }
        if let other = marks.first(where: { $0.count(1) != shard || $0.count(2) != cluster.shards.count }) {
            throw cluster.fault(
                "was made with \(cluster.address.hosts[shard]) as shard \(other.integers[1] &+ 1) of \(other.count(2)): "
                    + "name the same shards, in the same order")
        }
        return marks.map { $0.unsigned(3) }.max()
    }

    private func tableNames(on shard: Int) throws -> [String] {
        try names(in: "system.tables WHERE database = '\(cluster.address.database)'", on: shard)
    }

    private func names(in source: String, on shard: Int) throws -> [String] {
        try cluster.rows(Select(strings: ["name"], from: source, seconds: Self.seconds), on: [shard])
            .map { $0.text(0) }
    }

    private func create(on shard: Int) throws {
        let settings = try Self.syncing.filter(names(in: "system.merge_tree_settings", on: shard).contains)
            .map { ", \($0) = 1" }.joined()
        try cluster.run("CREATE DATABASE IF NOT EXISTS `\(cluster.address.database)`", on: [shard])
        for table in Self.tables {
            try cluster.run(
                "CREATE TABLE IF NOT EXISTS \(cluster.table(table.name)) \(table.definition) "
                    + "SETTINGS index_granularity = \(table.granule)\(settings)", on: [shard])
        }
    }
}
