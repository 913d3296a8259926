import Foundation
import HangarModel

extension ClickHouseStore {
    /// How long to wait for the server to rewrite a table.
    private static let rewriteLimit: Duration = .seconds(3600)

    package func prune(before moment: Timestamp, isTrial: Bool) throws -> (removed: Int, kept: Int) {
        _ = try schema.generation()
        let counts: [Int] = try sums(["countIf(age < \(moment))", "countIf(age >= \(moment))"], from: reports)
        guard !isTrial else { return (counts[0], counts[1]) }
        // The originals are first, so that a reread cannot bring back what a prune that was cut off had removed.
        try alter("originals", "DELETE", where: "newest < \(moment)")
        try alter(
            "originals", "UPDATE pruned_before = toInt64(\(moment))",
            where: "oldest < \(moment) AND pruned_before < \(moment)")
        try alter("payloads", "DELETE", where: "age < \(moment)")
        return (counts[0], counts[1])
    }

    /// New rows replace the old ones as they are written, so readers and writers can carry on meanwhile.
    package func reread(with reader: (_ text: [UInt8]) throws -> [Report]) throws -> Int {
        let generation: UInt64 = try schema.generation() + 1
        try schema.mark(generation: generation)
        try forEachOriginal { originals in
            let documents: [Document] = try originals.map { try $0.read(from: self, with: reader) }
            try write(sift(documents, since: generation).kept, generation: generation, at: 0)
        }
        for table in ["payloads", "libraries", "ranges"] {
            try alter(table, "DELETE", where: "generation < \(generation)")
        }
        try alter("names", "DELETE", where: "uuid != ''")
        return try sums(["count()"], from: reports)[0]
    }

    /// Goes by slices of the sequence, since sorting the whole table would need the server to hold it.
    package func forEachOriginal(_ body: ([Document]) throws -> Void) throws {
        let slice: String = "intDiv(sequence, 10000000)"
        let table: String = cluster.table("originals")
        var sizes: [UInt64: Int] = [:]
        try cluster.forEach(Cluster.Select(integers: [slice, "sum(size)"], from: "\(table) GROUP BY \(slice)")) {
            sizes[$0.numbers[0], default: 0] += $0.count(1)
        }
        let slices: [(key: UInt64, value: Int)] = sizes.sorted { $0.key < $1.key }
        var (start, size): (UInt64, Int) = (0, 0)
        for (number, bytes) in slices {
            size += bytes
            guard size >= Document.batchBytes || number == slices.last?.key else { continue }
            let end: UInt64 = (number + 1) * 10_000_000
            let rows: [Row] = try cluster.rows(
                Cluster.Select(
                    integers: ["sequence", "stored", "pruned_before"], strings: ["file", "entry", "zstd"],
                    from: "\(table) WHERE sequence >= \(start) AND sequence < \(end)"))
            try body(
                rows.sorted { $0.numbers[0] < $1.numbers[0] }.map {
                    Document(
                        file: $0.text(0), entry: $0.text(1), original: $0.strings[2], stored: $0.integer(1),
                        prunedBefore: $0.integer(2) == .min ? nil : $0.integer(2))
                })
            (start, size) = (end, 0)
        }
    }

    /// The server does this in the background.
    private func alter(_ table: String, _ change: String, where condition: String) throws {
        let source: String = "\(cluster.table(table)) WHERE \(condition)"
        guard try sums(["count()"], from: source)[0] > 0 else { return }
        try cluster.run("ALTER TABLE \(cluster.table(table)) \(change) WHERE \(condition)")
        let pending: String =
            "system.mutations WHERE database = '\(cluster.address.database)' AND table = '\(table)' AND is_done = 0"
        let start: ContinuousClock.Instant = .now
        var pause: TimeInterval = 0.01
        while try sums(["count()"], from: pending)[0] > 0 {
            guard start.duration(to: .now) < Self.rewriteLimit else {
                throw cluster.fault("is still rewriting \(table) after an hour: see system.mutations")
            }
            Thread.sleep(forTimeInterval: pause)
            pause = min(pause * 1.5, 2)
        }
    }
}
