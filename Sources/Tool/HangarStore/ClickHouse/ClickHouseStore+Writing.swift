import HangarModel

extension ClickHouseStore {
    /// A row of the table `payloads`.
    private struct StoredCopy {
        let standing: UInt64
        let place: Int64

        var generation: UInt64 { standing >> Report.Rank.bitWidth }
        var rank: Report.Rank { Report.Rank(value: standing % (1 << Report.Rank.bitWidth)) }
    }

    /// Two writers that bring the same new payload at the same moment may both count it. It is still read once.
    package func add(_ payloads: [PreparedPayload], at now: Timestamp) throws -> Int {
        var generation = try schema.generation()
        let (fresh, new) = try sift(payloads, since: 0)
        while !fresh.isEmpty {
            try write(fresh, generation: generation, at: now)
            // A reread that began meanwhile may have missed these originals, and will remove all rows of an older generation.
            let latest = try schema.generation()
            if latest == generation { break }
            generation = latest
        }
        try removePoorerCopies(of: payloads.filter { $0.rank > .only })
        return new
    }

    /// Those to keep: the ones with no row of this generation or a later one, which are new, and the ones that outrank their rows.
    func sift(_ payloads: [PreparedPayload], since generation: UInt64) throws -> (kept: [PreparedPayload], new: Int) {
        var ranks = try copies(of: payloads).compactMapValues { copies in
            copies.filter { $0.generation >= generation }.map(\.rank).max()
        }
        let known = ranks.count
        var best: [Report.Fingerprint: Int] = [:]
        for (index, payload) in payloads.enumerated()
        where ranks[payload.fingerprint].map({ $0 < payload.rank }) ?? true {
            ranks[payload.fingerprint] = payload.rank
            best[payload.fingerprint] = index
        }
        return (best.values.sorted().map { payloads[$0] }, ranks.count - known)
    }

    func write(_ payloads: [PreparedPayload], generation: UInt64, at now: Timestamp) throws {
        // A payload's terms take some kilobytes.
        for chunk in payloads.chunks(of: 10_000) {
            var rows = PayloadRows(shards: cluster.shards.count, generation: generation)
            for payload in chunk { try rows.add(payload, at: now, sequence: sequencer.sequence(of: payload.original)) }
            try cluster.insert(rows.originals, into: "payload_originals")
            try write(rows.names)
            for figures in chunk.compactMap(\.published) { try schema.keep(figures, named: .published) }
            try withEntries(rows.dictionary.entries) {
                try cluster.insert(rows.metrics, into: FactTable.metrics.rawValue)
                try cluster.insert(rows.events, into: FactTable.events.rawValue)
            }
            try cluster.insert(rows.payloads, into: "payloads")
        }
    }

    /// Entries must be there before the facts that use them. They are looked for again afterwards, since a prune may have
    /// found one unused in between.
    private func withEntries(_ entries: [DictionaryEntry], _ insertFacts: () throws -> Void) throws {
        try insertMissing(entries)
        try insertFacts()
        try insertMissing(entries)
    }

    func insertMissing(_ entries: [DictionaryEntry]) throws {
        for chunk in entries.chunks(of: 20_000) {
            let terms = [Set(chunk.map(\.category)).sql(holding: "category"), chunk.map(\.id).sql(holding: "id")]
            let select = Select(
                integers: ["id"], from: "\(cluster.table("dictionary")) WHERE \(terms.conjunction)",
                seconds: Cluster.writeSeconds)
            let present = Set(try cluster.rows(select, on: Self.home).map { $0.integers[0] })
            var rows = Packer()
            for entry in chunk where !present.contains(entry.id) {
                rows.row([entry.id, entry.category], strings: [entry.body])
            }
            try cluster.insert([rows], into: "dictionary")
        }
    }

    private func copies(of payloads: [PreparedPayload]) throws -> [Report.Fingerprint: [StoredCopy]] {
        var copies: [Report.Fingerprint: [StoredCopy]] = [:]
        for chunk in payloads.chunks(of: 20_000) {
            let source = "\(cluster.table("payloads")) PREWHERE \(chunk.map(\.fingerprint.high).sql(holding: "high"))"
            try cluster.forEach(
                Select(integers: ["high", "low", "standing", "place"], from: source, seconds: Cluster.writeSeconds)
            ) { row in
                let fingerprint = Report.Fingerprint(high: row.unsigned(0), low: row.unsigned(1))
                copies[fingerprint, default: []].append(StoredCopy(standing: row.unsigned(2), place: row.integers[3]))
            }
        }
        return copies
    }

    /// A richer copy may be of another day or channel than a poorer one, and then its rows have other keys. Each writer
    /// looks for that after it has written, so of two that race, the later one sees both.
    func removePoorerCopies(of payloads: [PreparedPayload]) throws {
        let places = try copies(of: payloads).values.flatMap { copies in
            let best = copies.max { $0.standing < $1.standing }
            return copies.map(\.place).filter { $0 != best?.place }
        }
        guard !places.isEmpty else { return }
        try removeRows(where: Set(places).sql(holding: "place"))
    }

    // MARK: Blame

    /// An event gets its blame by being written again, which replaces its row.
    package func blameEvents(under naming: Naming, with blame: ([Event]) throws -> BlameBatch) throws {
        _ = try schema.generation()
        let facts = ClickHouseFacts(cluster)
        let stale = "\(facts.source(.events)) WHERE stamp != \(facts.dialect.stamp(naming))"
        let accounts = try cluster.rows(Select(integers: ["app", "account"], from: "\(stale) GROUP BY app, account"))
            .map(\.integers)
        let columns = ClickHouseSchema.eventColumns
        for account in Set(accounts) {
            let source = "\(stale) AND app = \(account[0]) AND account = \(account[1])"
            var batch: [Row] = []
            var size = 0
            try cluster.forEach(
                Select(integers: columns.integers, strings: columns.strings, lists: columns.lists, from: source)
            ) { row in
                batch.append(row)
                size += row.blobs.reduce(0) { $0 + $1.count }
                guard size >= BlameBatch.bytes else { return }
                try rewrite(batch, naming: naming, with: blame)
                batch = []
                size = 0
            }
            if !batch.isEmpty { try rewrite(batch, naming: naming, with: blame) }
        }
    }

    private func rewrite(_ rows: [Row], naming: Naming, with blame: ([Event]) throws -> BlameBatch) throws {
        let columns = ClickHouseSchema.eventColumns
        let value: (Row, String) -> Int64 = { row, name in row.integers[columns.integers.firstIndex(of: name) ?? 0] }
        let firstList = columns.strings.count
        let batch = try blame(rows.map { row in try row.unpack(firstList - 1) { $0.event() } })
        var shards = cluster.shards.map { _ in Packer() }
        for case (let row, let blame?) in zip(rows, batch.blames) {
            // The stamp is the last number, and the blame is the last three lists, after the builds.
            let lists = (firstList..<row.blobs.count - 3).map(row.list)
            shards[PayloadRows.shard(low: value(row, "low"), content: value(row, "content"), of: shards.count)].row(
                row.integers.dropLast() + [naming.stamp(for: lists.last ?? [])],
                strings: Array(row.blobs[..<firstList]),
                lists: lists + [blame.ids, blame.weights.flatMap(ExactSum.pieces), blame.missing])
        }
        try withEntries(batch.entries) { try cluster.insert(shards, into: FactTable.events.rawValue) }

        // A payload may have been removed meanwhile, and must not come back. Removals begin with its original.
        let highs = Set(rows.map { UInt64(bitPattern: value($0, "high")) })
        let terms = [Set(rows.map { value($0, "period") }).sql(holding: "period"), highs.sql(holding: "high")]
        let present = try cluster.rows(
            Select(integers: ["place"], from: "\(cluster.table("payload_originals")) WHERE \(terms.conjunction)"))
        let gone = Set(rows.map { value($0, "place") }).subtracting(present.map { $0.integers[0] })
        if !gone.isEmpty { try delete(from: FactTable.events.rawValue, where: gone.sql(holding: "place")) }
    }
}
