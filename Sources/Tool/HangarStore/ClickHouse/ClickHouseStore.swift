import HangarModel

/// A store in a ClickHouse database, on one server or sharded over several.
///
/// ClickHouse has no transactions. So every row of a payload has a key that its copies share, and facts are read with
/// `FINAL`, which counts each key once. Writing a payload twice then changes nothing, whether two collectors race or one
/// tries again. The table `payloads` is written last, and says which payloads are whole. A change that is cut off may be
/// done in part, and doing it again completes it.
package final class ClickHouseStore: Store {
    /// The shard that has the small tables, which are not split.
    static let home: [Int] = [0]

    let cluster: Cluster
    let schema: ClickHouseSchema
    /// A local folder for copies of symbol files.
    let cacheFolder: String
    var sequencer = Sequencer()

    /// Without `creates`, a database that holds no store is an error. Without `upgrade`, a store of an older format is left
    /// as it is, and only its originals, symbol files, system names and tokens can be read.
    package init(_ address: ClickHouseAddress, creates: Bool, cacheFolder: String, upgrade: Rereader?) throws {
        cluster = Cluster(address)
        schema = ClickHouseSchema(cluster: cluster)
        self.cacheFolder = cacheFolder
        try schema.open(creates: creates)
        guard let upgrade else { return }
        if try schema.needsUpgrade() { try self.upgrade(with: upgrade) } else { try schema.dropFormerTables() }
    }

    package var location: String { cluster.address.location }

    /// The server has all that was written.
    package func checkpoint() -> Bool { true }

    /// There are no snapshots, so a later read may also see payloads that came after an earlier one.
    package func readFacts<Result>(_ body: (FactReader) throws -> Result) throws -> Result {
        _ = try schema.generation()
        return try body(FactReader(ClickHouseFacts(cluster)))
    }

    /// The server adds up the facts as they are asked for. All that is kept ahead of time is each partition's census.
    package func rollUp(backlog: Int) throws {
        _ = try schema.generation()
        _ = try PartitionCensus.all(in: cluster, keepsNew: true)
    }

    /// The server verifies its own checksums whenever it reads.
    package func structuralFaults() -> [String] { [] }

    package func settings(named name: SettingName, fromRank lowest: Int64) throws -> [Setting] {
        try schema.settings(named: name, fromRank: lowest)
    }

    package func keep(_ setting: Setting, named name: SettingName) throws {
        _ = try schema.generation()
        try schema.keep(setting, named: name)
    }

    /// Each aggregate, added up over the shards.
    func sums(_ aggregates: [String], from source: String) throws -> [Int] {
        let rows = try cluster.rows(Select(integers: aggregates, from: source))
        return aggregates.indices.map { column in rows.reduce(0) { $0 + $1.count(column) } }
    }
}
