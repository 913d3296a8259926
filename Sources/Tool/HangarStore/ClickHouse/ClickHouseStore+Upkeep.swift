import Foundation
import HangarModel

extension ClickHouseStore {
    /// How long to wait for the server to rewrite a table.
    private static let rewriteLimit: Duration = .seconds(3600)

    // MARK: Removing

    /// Whole days go by dropping their partitions, which needs no room.
    package func prune(before moment: Timestamp, isDryRun: Bool) throws -> (removed: Int, kept: Int) {
        _ = try schema.generation()
        let counts = try sums(
            ["countIf(age < \(moment))", "countIf(age >= \(moment))"], from: "\(cluster.table("payloads")) FINAL")
        guard !isDryRun else { return (counts[0], counts[1]) }
        for table in ClickHouseSchema.partitionedTables {
            for shard in cluster.shards {
                let old = try PartitionCensus.partitions(in: cluster, on: shard).filter {
                    $0.table == table && (1..<max(moment.day, 1)).contains($0.period)
                }
                for partition in Set(old.map(\.partition)) {
                    try cluster.run("ALTER TABLE \(cluster.table(table)) DROP PARTITION \(partition)", on: [shard])
                }
            }
            try delete(from: table, where: "age < \(moment)")
        }
        try delete(from: "payloads", where: "age < \(moment)")
        if counts[0] > 0 { try removeUnusedEntries() }
        return (counts[0], counts[1])
    }

    /// It goes by fingerprints too, since a copy that came with no id may not have been merged away yet.
    package func forget(installs: [Int64]) throws -> Int {
        _ = try schema.generation()
        let isTheirs = installs.sql(holding: "install")
        let rows = try ["payloads", "payload_originals"].flatMap { table in
            try cluster.rows(Select(integers: ["high"], from: "\(cluster.table(table)) WHERE \(isTheirs)"))
        }
        let fingerprints = Set(rows.map { $0.unsigned(0) })
        try removeRows(where: "\(isTheirs) OR \(fingerprints.sql(holding: "high"))")
        try removeUnusedEntries()
        return fingerprints.count
    }

    func removeRows(where condition: String) throws {
        for table in ClickHouseSchema.partitionedTables + ["payloads"] { try delete(from: table, where: condition) }
    }

    /// A writer may begin to use an entry meanwhile, so those that are in use afterwards are put back.
    private func removeUnusedEntries() throws {
        let entries = try ClickHouseFacts(cluster).entries(where: "1")
        let unused = try DictionaryEntry.unused(entries, besides: usedIDs())
        guard !unused.isEmpty else { return }
        for chunk in unused.chunks(of: 100_000) {
            try delete(from: "dictionary", where: chunk.map(\.id).sql(holding: "id"))
        }
        let stillUnused = Set(try DictionaryEntry.unused(entries, besides: usedIDs()).map(\.id))
        try insertMissing(unused.filter { !stillUnused.contains($0.id) })
    }

    private func usedIDs() throws -> Set<Int64> {
        var used: Set<Int64> = []
        for (table, lists) in [(FactTable.metrics, ""), (.events, ", blames, missing")] {
            let ids =
                "SELECT arrayJoin(arrayConcat([account], tag_keys, tag_values\(lists))) AS id FROM \(cluster.table(table.rawValue)) GROUP BY id"
            try cluster.forEach(Select(integers: ["id"], from: "(\(ids))")) { used.insert($0.integers[0]) }
        }
        return used
    }

    /// The server does this in the background.
    func delete(from table: String, where condition: String) throws {
        guard try sums(["count()"], from: "\(cluster.table(table)) WHERE \(condition)")[0] > 0 else { return }
        try cluster.run("ALTER TABLE \(cluster.table(table)) DELETE WHERE \(condition)")
        let pending =
            "system.mutations WHERE database = '\(cluster.address.database)' AND table = '\(table)' AND is_done = 0"
        let start = ContinuousClock.now
        var pause = 0.01
        while try sums(["count()"], from: pending)[0] > 0 {
            guard start.duration(to: .now) < Self.rewriteLimit else {
                throw cluster.fault("is still rewriting \(table) after an hour: see system.mutations")
            }
            Thread.sleep(forTimeInterval: pause)
            pause = min(pause * 1.5, 2)
        }
    }

    // MARK: Reading the originals again

    /// New rows replace the old ones as they are written, so readers and writers can carry on meanwhile.
    package func reread(with rereader: Rereader) throws -> Int {
        let generation = try schema.generation() + 1
        guard generation < 1 << (63 - Report.Rank.bitWidth) else {
            throw cluster.fault("has been reread too often: migrate it to a new database")
        }
        try schema.mark(generation: generation)
        let key = try installKey()
        try forEachOriginal(damaged: rereader.passOver) { originals in
            try write(
                sift(rereader.payloads(in: originals, key: key), since: generation).kept, generation: generation, at: 0)
        }
        try removeRows(where: "standing < \(generation << Report.Rank.bitWidth)")
        try delete(from: "names", where: "uuid != ''")
        try removeUnusedEntries()
        return try sums(["count()"], from: "\(cluster.table("payloads")) FINAL")[0]
    }

    func upgrade(with rereader: Rereader) throws {
        try schema.upgrade { generation in
            let start = try settings(named: .upgrade).last?.rank ?? 0
            rereader.announceUpgrade(at: location, to: ClickHouseSchema.version, isResumed: start > 0)
            let key = try installKey()
            try forEachFormerOriginal(from: start) { originals, end in
                let payloads = rereader.payloads(in: originals, key: key)
                try write(sift(payloads, since: generation).kept, generation: generation, at: 0)
                try removePoorerCopies(of: payloads.filter { $0.rank > .only })
                try schema.keep(Setting(rank: end, value: []), named: .upgrade)
            }
        }
    }

    /// Goes by partitions, and within a large one by ranges of fingerprints, so that no query holds much.
    package func forEachOriginal(damaged: (String) -> Void, _ body: ([Original]) throws -> Void) throws {
        guard try !schema.needsUpgrade() else {
            return try forEachFormerOriginal(from: 0) { originals, _ in try body(originals) }
        }
        let table = cluster.table("payload_originals")
        var sizes: [Int64: Int] = [:]
        try cluster.forEach(Select(integers: ["period", "sum(size)"], from: "\(table) GROUP BY period")) {
            sizes[$0.integers[0], default: 0] += $0.count(1)
        }
        var batch: [Original] = []
        for (period, size) in sizes.sorted(by: { $0.key < $1.key }) {
            let ranges = UInt64(size / Original.batchBytes + 1)
            for range in 0..<ranges {
                let first = range * (.max / ranges)
                let last = range == ranges - 1 ? .max : (range + 1) * (.max / ranges) - 1
                let source = "\(table) FINAL WHERE period = \(period) AND high >= \(first) AND high <= \(last)"
                for row in try cluster.rows(Select(strings: ["record"], from: source)) {
                    switch row.blobs[0].withUnsafeBytes(Original.read) {
                    case .success(let original): batch.append(original)
                    case .failure(let damage): damaged(damage.name)
                    }
                }
                guard batch.reduce(0, { $0 + $1.compressedText.count }) >= Original.batchBytes / 2 else { continue }
                try body(batch)
                batch = []
            }
        }
        if !batch.isEmpty { try body(batch) }
    }

    /// Format 1's, by slices of their sequence. Each batch comes with the number at which the next begins.
    private func forEachFormerOriginal(from first: Int64, _ body: ([Original], _ end: Int64) throws -> Void) throws {
        let width: Int64 = 10_000_000
        let slice = "intDiv(sequence, \(width))"
        let table = cluster.table("originals")
        var sizes: [Int64: Int] = [:]
        try cluster.forEach(
            Select(integers: [slice, "sum(size)"], from: "\(table) WHERE sequence >= \(first) GROUP BY \(slice)")
        ) {
            sizes[$0.integers[0], default: 0] += $0.count(1)
        }
        let slices = sizes.sorted { $0.key < $1.key }
        var start = first
        var size = 0
        for (number, bytes) in slices {
            size += bytes
            guard size >= Original.batchBytes || number == slices.last?.key else { continue }
            let end = (number + 1) * width
            let source = "\(table) WHERE sequence >= \(start) AND sequence < \(end)"
            let rows = try cluster.rows(
                Select(
                    integers: ["sequence", "stored", "pruned_before"], strings: ["file", "entry", "zstd"], from: source)
            )
            let originals = rows.sorted { $0.integers[0] < $1.integers[0] }.map { row in
                Original(
                    file: row.text(0), entry: row.text(1), stored: row.integers[1], compressedText: row.blobs[2],
                    prunedBefore: row.integers[2])
            }
            try body(originals, end)
            start = end
            size = 0
        }
    }
}
