import HangarModel

extension SQLiteStore {
    package func add(_ payloads: [PreparedPayload], at now: Timestamp) throws -> Int {
        try change {
            try folder.holdReserve()
            return try insert(payloads, at: now)
        }
    }

    /// Inside the caller's transaction. Returns how many were new.
    func insert(_ payloads: [PreparedPayload], at now: Timestamp) throws -> Int {
        // Each payload changes a page anywhere in the index of fingerprints, and a page that leaves the cache before the
        // commit is written twice. That index has about 250 payloads on a page.
        let indexPages = try (payloadCount() + payloads.count) / 250
        try database.script("PRAGMA cache_size = \(1000 + min(payloads.count / 4, indexPages, 6000))")
        var writer = FactWriter(database)
        var added = 0
        for payload in payloads {
            let fingerprint = payload.fingerprint.key
            let rank = Database.Value.integer(Int64(payload.rank.value))
            var poorer: Int64?
            if payload.rank > .only {
                try database.run("SELECT id FROM payloads WHERE fingerprint = ? AND rank < ?", fingerprint, rank) {
                    poorer = $0.integer(0)
                }
            }
            if let poorer { try writer.remove(payload: poorer) }
            let sql = "INSERT OR IGNORE INTO payloads VALUES (NULL, ?, ?, ?, ?)"
            guard
                try database.run(
                    sql, fingerprint, rank, .integer(payload.age(storedAt: now)), .integer(payload.install)) > 0
            else { continue }
            try writer.add(payload, id: database.lastRow, at: now)
            for (library, ranges) in payload.systemNames {
                if let id = library.id, let name = library.name { try keep(ranges, in: id, named: name) }
            }
            if let figures = payload.published { try insert(figures, named: .published) }
            if poorer == nil { added += 1 }
        }
        try writer.finish()
        return added
    }

    package func blameEvents(under naming: Naming, with blame: ([Event]) throws -> BlameBatch) throws {
        try folder.locked(followReplacement)
        let facts = SQLiteFacts(database, location: location)
        // While the naming stays as it was, only new events can lack their blame, and an index has those.
        let isSameNaming = try settings(named: .naming).last?.value == naming.digest
        let ids = try facts.eventIDs(
            where: [isSameNaming ? "stamp = 0" : "stamp != \(facts.dialect.stamp(naming))"], in: .any, naming: naming)
        let scanned = database
        var rest = ids[...]
        while !rest.isEmpty {
            var batch: [(id: Int64, event: Event)] = []
            var size = 0
            while size < BlameBatch.bytes, let id = rest.popFirst() {
                guard let found = try facts.event(id) else { continue }
                batch.append((id, found.event))
                size += found.size
            }
            let blamed = try blame(batch.map(\.event))
            // The ids are those of one database. If that has been replaced, the next call takes up the rest.
            try change { if database === scanned { try keep(blamed, for: batch, naming: naming) } }
            guard database === scanned else { return }
        }
        if !isSameNaming { try keep(Setting(rank: 0, value: naming.digest), named: .naming) }
    }

    private func keep(_ batch: BlameBatch, for events: [(id: Int64, event: Event)], naming: Naming) throws {
        try folder.holdReserve()
        try database.script("PRAGMA cache_size = 3000")
        for case ((let id, let event), let blame?) in zip(events, batch.blames) {
            let stamp = naming.stamp(for: Set(event.binaries.compactMap(\.id).map(Naming.number)))
            try database.run(
                "UPDATE event_facts SET stamp = ?, blames = ?, weights = ?, missing = ? WHERE id = ?",
                .integer(stamp), .words(blame.ids), .words(blame.weightWords), .words(blame.missing), .integer(id))
        }
        try database.insert(batch.entries)
    }
}

/// Adds and removes payloads' rows inside a transaction, and keeps the counts that a census reads.
struct FactWriter {
    private struct Change {
        var metrics: Int64 = 0
        var events: Int64 = 0
        var backlog: Int64 = 0
    }

    private let database: Database
    private var dictionary = DictionaryWriter()
    private var sequencer = Sequencer()
    private var changes: [Int64: Change] = [:]
    private var payloads: Int64 = 0

    init(_ database: Database) {
        self.database = database
    }

    mutating func add(_ payload: PreparedPayload, id: Int64, at now: Timestamp) throws {
        payloads += 1
        let sequence = sequencer.sequence(of: payload.original)
        try database.run(
            "INSERT INTO originals VALUES (?, ?)", .integer(id),
            .blob(payload.original.record(storedAt: now, sequence: sequence)))
        for (factID, fact) in zip((id << Schema.ordinalBits)..., payload.metrics) {
            let account = dictionary.account(of: fact.coordinates.context)
            let tags = dictionary.tags(of: fact.coordinates.context, splitBy: fact.splitKeys)
            let part = fact.stateKey.map { dictionary.id(of: .label($0)) } ?? 0
            try database.run(
                "INSERT INTO metric_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                Self.values(factID, account, fact.coordinates, tags) + [
                    .integer(part), .flag(fact.spansVersions), .integer(payload.install), .integer(payload.lot),
                    .blob(fact.body),
                ])
            changes[account, default: Change()].metrics += part == 0 ? 1 : 0
            changes[account, default: Change()].backlog += 1
        }
        for (factID, fact) in zip((id << Schema.ordinalBits)..., payload.events) {
            let account = dictionary.account(of: fact.coordinates.context)
            let numbers = [
                Int64(fact.kind.code), payload.install, fact.serial, fact.content, Int64(fact.rank.value),
                Int64(fact.priority.bitPattern),
            ]
            try database.run(
                "INSERT INTO event_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, x'', x'', x'')",
                Self.values(factID, account, fact.coordinates, dictionary.tags(of: fact.coordinates.context))
                    + numbers.map(Database.Value.integer) + [.words(fact.builds)])
            try database.run(
                "INSERT INTO event_stacks VALUES (?, ?, ?, ?, ?)", .integer(factID), .integer(sequence),
                .text(payload.original.file),
                .text(payload.original.entry), .blob(fact.body))
            changes[account, default: Change()].events += 1
        }
    }

    /// Nothing can be taken out of a roll-up, so an account that loses a fact from one has to be rolled up again.
    mutating func remove(payload id: Int64) throws {
        let first = Database.Value.integer(id << Schema.ordinalBits)
        let end = Database.Value.integer((id + 1) << Schema.ordinalBits)
        var accounts: Set<Int64> = []
        try database.run("SELECT account, part FROM metric_facts WHERE id >= ? AND id < ?", first, end) { row in
            changes[row.integer(0), default: Change()].metrics -= row.integer(1) == 0 ? 1 : 0
            accounts.insert(row.integer(0))
        }
        for account in accounts {
            try database.run(
                "UPDATE accounts SET rolled_through = 0, backlog = metrics WHERE id = ? AND rolled_through >= ?",
                .integer(account), first)
        }
        try database.run("SELECT account FROM event_facts WHERE id >= ? AND id < ?", first, end) {
            changes[$0.integer(0), default: Change()].events -= 1
        }
        for table in ["metric_facts", "event_facts", "event_stacks"] {
            try database.run("DELETE FROM \(table) WHERE id >= ? AND id < ?", first, end)
        }
        try database.run("DELETE FROM originals WHERE id = ?", .integer(id))
        payloads -= Int64(try database.run("DELETE FROM payloads WHERE id = ?", .integer(id)))
    }

    func finish() throws {
        try database.insert(dictionary.entries)
        for (account, change) in changes {
            try database.run(
                """
                INSERT INTO accounts (id, metrics, events, backlog) VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT (id) DO UPDATE SET metrics = metrics + ?2, events = events + ?3, backlog = backlog + ?4
                """, [account, change.metrics, change.events, change.backlog].map(Database.Value.integer))
        }
        if payloads != 0 { try database.run("UPDATE tally SET payloads = payloads + ?", .integer(payloads)) }
    }

    private static func values(_ id: Int64, _ account: Int64, _ coordinates: Coordinates, _ tags: Tags) -> [Database
        .Value]
    {
        let date = coordinates.date ?? 0
        let numbers = [id, account, coordinates.date == nil ? 0 : 1, date.day, date, coordinates.lastDate ?? date]
        return numbers.map(Database.Value.integer) + [.words(tags.keys), .words(tags.values)]
    }
}

extension Database {
    fileprivate func insert(_ entries: [DictionaryEntry]) throws {
        for entry in entries.sorted(by: { $0.id < $1.id }) {
            try run(
                "INSERT OR IGNORE INTO dictionary VALUES (?, ?, ?)", .integer(entry.id), .integer(entry.category),
                .blob(entry.body))
        }
    }
}

extension Report.Fingerprint {
    fileprivate var key: Database.Value { .words([Int64(bitPattern: high), Int64(bitPattern: low)]) }
}
