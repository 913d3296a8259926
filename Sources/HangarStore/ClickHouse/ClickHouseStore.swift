import Foundation
import HangarModel

/// A store in a ClickHouse database, on one server or sharded over several.
///
/// ClickHouse has no transactions. So a payload is one row, written after all that it refers to, on the shard that its
/// fingerprint picks, and read with `FINAL`, which counts copies once. A change that is cut off may be done in part, and
/// doing it again completes it.
package final class ClickHouseStore: Store {
    /// The shard that has the small tables, which are not split.
    static let home: [Int] = [0]

    let cluster: Cluster
    let schema: ClickHouseSchema
    /// A local folder for copies of symbol files.
    let cacheFolder: String
    /// Puts originals and events in order: nanoseconds since 1970, never repeated by one writer.
    var sequence: UInt64 = 0

    /// Without `creates`, a database that holds no store is an error. Without `upgrade`, a store of an older format is left
    /// as it is, and only its originals, symbol files, system names and tokens can be read.
    package init(_ address: ClickHouseAddress, creates: Bool, cacheFolder: String, upgrade: Upgrade?) throws {
        cluster = Cluster(address)
        schema = ClickHouseSchema(cluster: cluster)
        self.cacheFolder = cacheFolder
        try schema.open(creates: creates)
        guard let upgrade, try schema.needsUpgrade() else { return }
        upgrade.announce(at: location, to: ClickHouseSchema.version)
        try schema.upgrade { generation in
            try forEachOriginal { originals in
                let documents = originals.map { upgrade.read($0, from: self) }
                try write(sift(documents, since: generation).kept, generation: generation, at: 0)
            }
        }
    }

    package var location: String { cluster.address.location }

    /// Each payload once, in its richest copy.
    var reports: String { "\(cluster.table("payloads")) FINAL" }

    /// The server has all that was written.
    package func checkpoint() -> Bool { true }

    /// The server merges its parts by itself.
    package func settle() {}

    /// There are no snapshots, so a later read may also see payloads that came after an earlier one.
    package func atOneMoment<Result>(_ body: () throws -> Result) throws -> Result {
        _ = try schema.generation()
        return try body()
    }

    /// Each aggregate, added up over the shards.
    func sums(_ aggregates: [String], from source: String) throws -> [Int] {
        let rows: [Row] = try cluster.rows(Cluster.Select(integers: aggregates, from: source))
        return aggregates.indices.map { column in rows.reduce(0) { $0 + $1.count(column) } }
    }
}
