import Foundation
import HangarModel

extension ClickHouseStore {
    /// Two writers that bring the same new payload at the same moment may both count it. It is still read once.
    package func add(_ documents: [Document], at now: Timestamp) throws -> Int {
        _ = try schema.generation()
        let (fresh, new) = try sift(documents, since: 0)
        guard !fresh.isEmpty else { return 0 }
        var originals: [Packer] = cluster.shards.map { _ in Packer() }
        for (document, reports) in fresh {
            write(
                document, stored: document.stored ?? now,
                to: &originals[reports[0].fingerprint.shard(of: originals.count)])
        }
        try cluster.insert(originals, into: "originals")
        // Asked only now. Either a reread has yet to begin, and will find these originals, or the rows are of its generation.
        try write(fresh, generation: schema.generation(), at: now)
        return new
    }

    /// The reports to keep, with their documents: those with no row of this generation or a later one, which are new,
    /// and those that outrank their rows.
    func sift(_ documents: [Document], since generation: UInt64) throws -> (
        kept: [(document: Document, reports: [Report])], new: Int
    ) {
        let offered = documents.flatMap { $0.reports.map(\.fingerprint.high) }
        var ranks: [Report.Fingerprint: Report.Rank] = [:]
        for start in stride(from: 0, to: offered.count, by: 20_000) {
            let condition: String = offered[start...].prefix(20_000).sql(holding: "high")
            try cluster.forEach(
                Cluster.Select(
                    integers: ["high", "low", "standing"],
                    from: "\(cluster.table("payloads")) PREWHERE \(condition) WHERE generation >= \(generation)",
                    seconds: Cluster.writeSeconds)
            ) { row in
                let fingerprint = Report.Fingerprint(high: row.numbers[0], low: row.numbers[1])
                let rank = Report.Rank(value: row.numbers[2] % (1 << Report.Rank.bitWidth))
                ranks[fingerprint] = max(rank, ranks[fingerprint] ?? rank)
            }
        }
        let known = ranks.count
        let kept = documents.map { document in
            let reports = document.reports.filter { report in
                if let rank = ranks[report.fingerprint], rank >= report.rank { return false }
                ranks[report.fingerprint] = report.rank
                return true
            }
            return (document: document, reports: reports)
        }
        return (kept.filter { !$0.reports.isEmpty }, ranks.count - known)
    }

    func write(_ fresh: [(document: Document, reports: [Report])], generation: UInt64, at now: Timestamp) throws {
        var rows: ReportRows = ReportRows(shards: cluster.shards.count, generation: generation)
        for (document, reports) in fresh {
            for report in reports {
                rows.add(report, of: document, stored: document.stored ?? now, sequence: take(report.events.count))
            }
        }
        try write(rows.contexts, to: "contexts")
        try write(rows.series, to: "series")
        try write(rows.names)
        try cluster.insert(rows.shards, into: "payloads")
    }

    private func write(_ document: Document, stored: Timestamp, to row: inout Packer) {
        let ages: [Timestamp] = document.reports.map { $0.date ?? stored }
        row.fixed(take(1))
        for moment in [stored, ages.min() ?? stored, ages.max() ?? stored, document.prunedBefore ?? .min] {
            row.fixed(moment)
        }
        row.fixed(UInt64(document.original.count))
        row.text(document.file)
        row.text(document.entry)
        row.blob(document.original)
    }

    /// The first of so many numbers in the sequence.
    private func take(_ count: Int) -> UInt64 {
        let first: UInt64 = max(sequence, UInt64(Date().timeIntervalSince1970 * 1e9))
        sequence = first + UInt64(count)
        return first
    }
}
