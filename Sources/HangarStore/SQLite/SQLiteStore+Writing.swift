import HangarModel

extension SQLiteStore {
    package func add(_ documents: [Document], at now: Timestamp) throws -> Int {
        try sizeCache(forWriting: documents.reduce(0) { $0 + $1.reports.count })
        return try change {
            var original: Int64 = try database.integer("SELECT max(id) FROM originals") + 1
            var added: Int = 0
            for document in documents {
                let fates = try document.reports.map {
                    try insert($0, original: original, stored: document.stored ?? now)
                }
                guard fates.contains(where: { $0 != .dropped }) else { continue }
                try database.run(
                    "INSERT INTO originals VALUES (?, ?, ?, ?, ?, ?)", .integer(original), .text(document.file),
                    .text(document.entry), .integer(document.stored ?? now),
                    .optional(document.prunedBefore), .blob(document.original))
                original += 1
                added += fates.count { $0 == .new }
            }
            return added
        }
    }

    package func prune(before moment: Timestamp, isTrial: Bool) throws -> (removed: Int, kept: Int) {
        let limit: Database.Value = .integer(moment)
        let census: () throws -> (removed: Int, kept: Int) = { [database] in
            var counts: (removed: Int, kept: Int) = (0, 0)
            try database.run("SELECT total(date < ?1), total(date >= ?1) FROM reports", limit) {
                counts = (Int($0.integer(0)), Int($0.integer(1)))
            }
            return counts
        }
        guard !isTrial else { return try census() }
        return try change {
            let counts: (removed: Int, kept: Int) = try census()
            guard counts.removed > 0 else { return counts }
            // A document that also holds newer payloads stays, with a mark that keeps the old ones from being read again.
            try database.run(
                """
                UPDATE originals SET pruned_before = max(?1, coalesce(pruned_before, 0))
                WHERE id IN (SELECT original FROM reports GROUP BY original HAVING min(date) < ?1 AND max(date) >= ?1)
                """, limit)
            try database.run(
                "DELETE FROM originals WHERE id NOT IN (SELECT original FROM reports WHERE date >= ?)", limit)
            try database.run("DELETE FROM metrics WHERE report IN (SELECT id FROM reports WHERE date < ?)", limit)
            try database.run("DELETE FROM events WHERE report IN (SELECT id FROM reports WHERE date < ?)", limit)
            try database.run("DELETE FROM reports WHERE date < ?", limit)
            try database.script("DELETE FROM totals; PRAGMA incremental_vacuum")
            return counts
        }
    }

    package func reread(with reader: (_ text: [UInt8]) throws -> [Report]) throws -> Int {
        try change {
            for table in ["metrics", "events", "reports", "totals", "names", "libraries", "ranges"] {
                try database.script("DELETE FROM \(table)")
            }
            return try insertAllOriginals { try $0.read(from: self, with: reader) }
        }
    }

    /// Fills empty tables from the originals, inside the caller's transaction, and returns how many reports they then have.
    func insertAllOriginals(reading read: (Document) throws -> Document) throws -> Int {
        try sizeCache(forWriting: .max)
        var count = 0
        try database.run("SELECT \(Self.originalColumns) FROM originals ORDER BY id") { row in
            for report in try read(Self.original(row)).reports {
                if try insert(report, original: row.integer(0), stored: row.integer(1)) == .new { count += 1 }
            }
        }
        try updateTotals()
        return count
    }

    /// Each report changes a page anywhere in the index of fingerprints, and a page that leaves the cache before the commit
    /// is written twice. More room than that would only fill with the index, and so grow with the store. A page is 8 kB.
    private func sizeCache(forWriting reports: Int) throws {
        try database.script("PRAGMA cache_size = \(1000 + min(reports, 9000))")
    }

    /// What became of a report that was offered.
    private enum Fate {
        case new
        /// It took the place of a poorer copy.
        case replacing
        case dropped
    }

    private func insert(_ report: Report, original: Int64, stored: Timestamp) throws -> Fate {
        let fingerprint: Database.Value = .blob(
            withUnsafeBytes(of: (report.fingerprint.high.bigEndian, report.fingerprint.low.bigEndian), Array.init))
        let rank: Database.Value = .integer(Int64(report.rank.value))
        let replaces = try report.rank > .only && removeCopy(of: fingerprint, below: rank)
        let sql = "INSERT OR IGNORE INTO reports VALUES (NULL, ?, ?, ?, ?)"
        guard try database.run(sql, fingerprint, .integer(original), .integer(report.date ?? stored), rank) > 0 else {
            return .dropped
        }
        let id: Database.Value = .integer(database.lastRow)
        if let metrics = report.metrics {
            try database.run(
                "INSERT INTO metrics VALUES (?, ?, ?, ?, ?)", id, .integer(row(for: metrics.context)),
                .optional(metrics.date), .optional(metrics.lastDate ?? metrics.date),
                .blob(Packer.pack { $0.metrics(metrics) }))
        }
        for event in report.events {
            let binaries: [Int64] = try event.binaries.map(row)
            try database.run(
                "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)", id, .integer(row(for: event.context)),
                .optional(event.date), .optional(event.lastDate ?? event.date), .integer(Int64(event.kind.code)),
                .blob(Packer.pack { $0.event(event, binaries: binaries) }))
            try learnNames(from: event)
        }
        return replaces ? .replacing : .new
    }

    /// Removes the rows of a stored copy that has a lower rank, and returns whether there was one. Its original stays.
    private func removeCopy(of fingerprint: Database.Value, below rank: Database.Value) throws -> Bool {
        var poorer: Database.Value?
        try database.run("SELECT id FROM reports WHERE fingerprint = ? AND rank < ?", fingerprint, rank) {
            poorer = .integer($0.integer(0))
        }
        guard let poorer else { return false }
        if try database.run("DELETE FROM metrics WHERE report = ?", poorer) > 0 {
            try database.script("DELETE FROM totals")
        }
        try database.run("DELETE FROM events WHERE report = ?", poorer)
        try database.run("DELETE FROM reports WHERE id = ?", poorer)
        return true
    }

    private func row(for context: Context) throws -> Int64 {
        if let known = contextRows[context] { return known }
        let row: Int64 = try row(in: "contexts", for: Packer.pack { $0.context(context) })
        contextRows[context] = row
        return row
    }

    private func row(for binary: Binary) throws -> Int64 {
        if let known = binaryRows[binary] { return known }
        let row: Int64 = try row(in: "binaries", for: Packer.pack { $0.binary(binary) })
        binaryRows[binary] = row
        return row
    }

    private func row(in table: String, for body: [UInt8]) throws -> Int64 {
        try database.run("INSERT OR IGNORE INTO \(table) VALUES (NULL, ?)", .blob(body))
        return try database.integer("SELECT id FROM \(table) WHERE body = ?", .blob(body))
    }
}
