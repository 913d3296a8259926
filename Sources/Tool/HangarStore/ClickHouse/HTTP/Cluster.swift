import Foundation

/// The shards of a store, each asked directly and all at once. Only Hangar's own words and numbers enter the SQL:
/// users' text travels as RowBinary.
final class Cluster {
    /// How long a write may take, and each look-up that leads to one.
    static let writeSeconds: Int = 60
    /// An answer is held back until it is whole, since an error in the middle of one would come with status 200.
    /// Blocks are small because each row unfolds into a hundred terms. Buffers are small because `FINAL` holds one for each
    /// column of each part, and every day has parts of its own.
    private static let settings: String =
        "wait_end_of_query=1&max_block_size=2048&max_bytes_before_external_sort=268435456"
        + "&max_read_buffer_size=32768&max_ast_elements=10000000&max_expanded_ast_elements=10000000"

    /// With other values, which a server may have as its defaults, it answers an insert before it has written the rows,
    /// or refuses one that has payloads from many days.
    private static let insertSettings: [String: Int] = [
        "async_insert": 0, "wait_for_async_insert": 1, "max_partitions_per_insert_block": 0,
    ]
    /// A server that lacks those settings refuses them. It may be upgraded, so it is asked again after this long.
    private static let trustInOldServer: Duration = .seconds(10)

    let address: ClickHouseAddress
    /// By shard: which of those settings its server has, and when it said so.
    private var knownSettings: [Int: (names: [String], asked: ContinuousClock.Instant)] = [:]
    /// Whoever is handed a row may ask something else meanwhile, which takes another pool.
    private var idlePools: [ParallelRequests.ConnectionPool] = []

    init(_ address: ClickHouseAddress) {
        self.address = address
    }

    var shards: [Int] { Array(address.hosts.indices) }

    func table(_ name: String) -> String { "`\(address.database)`.\(name)" }

    func fault(_ reason: String) -> StoreError { StoreError(location: address.location, reason: reason) }

    func run(_ sql: String, on shards: [Int]? = nil) throws {
        try finish((shards ?? self.shards).map { transfer(sql, to: $0, seconds: Self.writeSeconds) })
    }

    /// `rows` has each shard's, from the first on.
    func insert(_ rows: [Packer], into name: String) throws {
        let query =
            "INSERT INTO \(table(name)) FORMAT RowBinary".addingPercentEncoding(withAllowedCharacters: .alphanumerics)
            ?? ""
        try finish(
            rows.indices.filter { !rows[$0].bytes.isEmpty }.map {
                Transfer(
                    to: address, shard: $0, parameters: "query=\(query)" + (try insertSettings(for: $0)),
                    body: rows[$0].bytes, seconds: Self.writeSeconds)
            })
    }

    private func insertSettings(for shard: Int) throws -> String {
        let known = knownSettings[shard]
        let isCurrent = known.map {
            $0.names.count == Self.insertSettings.count || $0.asked.duration(to: .now) < Self.trustInOldServer
        }
        if isCurrent != true {
            let names = Self.insertSettings.keys.map { "'\($0)'" }.joined(separator: ", ")
            let select = Select(
                strings: ["name"], from: "system.settings WHERE name IN (\(names)) ORDER BY name",
                seconds: Self.writeSeconds)
            knownSettings[shard] = (try rows(select, on: [shard]).map { $0.text(0) }, .now)
        }
        return (knownSettings[shard]?.names ?? []).map { "&\($0)=\(Self.insertSettings[$0] ?? 0)" }.joined()
    }

    func rows(_ select: Select, on shards: [Int]? = nil) throws -> [Row] {
        var rows: [Row] = []
        try forEach(select, on: shards) { rows.append($0) }
        return rows
    }

    /// With `order`, by which each shard's answer is sorted, the answers are merged. Otherwise they take turns,
    /// since a server gives up on an answer that is left unread.
    func forEach(
        _ select: Select, on shards: [Int]? = nil, order: ((Row, Row) -> Bool)? = nil, _ body: (Row) throws -> Void
    ) throws {
        let sql = select.clickHouseSQL
        let shape = select.shape
        try exchange((shards ?? self.shards).map { transfer(sql, to: $0, seconds: select.seconds) }) { exchange in
            var heads: [(row: Row, transfer: Transfer)] = try exchange.transfers.compactMap { transfer in
                try exchange.row(of: transfer, shape: shape).map { ($0, transfer) }
            }
            while let first = heads.indices.min(by: { order?(heads[$0].row, heads[$1].row) ?? false }) {
                try body(heads[first].row)
                let transfer: Transfer = heads.remove(at: first).transfer
                if let next = try exchange.row(of: transfer, shape: shape) { heads.append((next, transfer)) }
            }
        }
    }

    private func transfer(_ sql: String, to shard: Int, seconds: Int) -> Transfer {
        let parameters = "\(Self.settings)&max_query_size=\(sql.utf8.count + 65536)"
        return Transfer(to: address, shard: shard, parameters: parameters, body: Array(sql.utf8), seconds: seconds)
    }

    /// For statements whose answer is empty: no row is as wide as the one that is asked for.
    private func finish(_ transfers: [Transfer]) throws {
        try exchange(transfers) { exchange in
            for transfer in transfers { _ = try exchange.row(of: transfer, shape: (1 << 40, 0, 0)) }
        }
    }

    private func exchange(_ transfers: [Transfer], _ body: (ParallelRequests) throws -> Void) throws {
        let pool = idlePools.popLast() ?? ParallelRequests.ConnectionPool()
        do {
            try body(ParallelRequests(transfers, on: pool, location: address.location))
        } catch is Unpacker.Damage {
            throw StoreError.damagedRow(at: address.location)
        }
        idlePools.append(pool)
    }
}
