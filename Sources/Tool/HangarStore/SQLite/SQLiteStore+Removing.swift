import Foundation
import HangarModel

extension SQLiteStore {
    /// Goes in small steps, each of which gives its room back, so that it works on a full disk and uploads can go between.
    package func prune(before moment: Timestamp, isDryRun: Bool) throws -> (removed: Int, kept: Int) {
        guard !isDryRun else {
            let old = Int(try database.integer("SELECT count(*) FROM payloads WHERE age < ?", .integer(moment)))
            return (old, try payloadCount() - old)
        }
        let removed = try removePayloads(where: "age < \(moment)")
        if removed > 0 { try removeLeftovers() }
        return (removed, try payloadCount())
    }

    /// SQLite leaves old copies of rows in the unused parts of its pages, so the database is written anew afterwards.
    package func forget(installs: [Int64]) throws -> Int {
        try writing {
            try followReplacement()
            folder.removeDraft()
            try folder.requireRoom(usedBytes() + (1 << 20), to: "write its database anew without that install")
            // Damage would stop the rewriting, after the rows had gone and so seemed forgotten.
            if let fault = try structuralFaults().first { throw StoreError.damaged(fault, at: location) }
            let removed = try removePayloads(where: installs.sql(holding: "install"))
            try removeLeftovers()
            unlink(folder.damagedCopy)
            do {
                try database.run("VACUUM INTO ?", .text(folder.draft))
                chmod(folder.draft, 0o600)
                try Database(path: folder.draft, creates: false, location: location).script("PRAGMA journal_mode = WAL")
            } catch {
                folder.removeDraft()
                throw error
            }
            try replaceDatabaseWithDraft()
            return removed
        }
    }

    /// What a repair left of the old database. `forget` removes it.
    package var damagedCopy: String? {
        FileManager.default.fileExists(atPath: folder.damagedCopy) ? folder.damagedCopy : nil
    }

    func payloadCount() throws -> Int { Int(try database.integer("SELECT payloads FROM tally")) }

    func usedBytes() throws -> Int {
        Int(
            try database.integer(
                "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ))
    }

    private func removePayloads(where condition: String) throws -> Int {
        var removed = 0
        var last: Int64 = 0
        var scanned = database
        try inSteps { size in
            let ids = try change {
                // A rebuilt database numbers its payloads afresh.
                if database !== scanned {
                    last = 0
                    scanned = database
                }
                var ids: [Int64] = []
                try database.run(
                    "SELECT id FROM payloads WHERE id > ? AND \(condition) ORDER BY id LIMIT ?", .integer(last),
                    .integer(Int64(size))
                ) {
                    ids.append($0.integer(0))
                }
                var writer = FactWriter(database)
                for id in ids { try writer.remove(payload: id) }
                try writer.finish()
                return ids
            }
            removed += ids.count
            last = ids.last ?? last
            try giveRoomBack()
            return ids.count == size
        }
        return removed
    }

    /// Removes the roll-ups and the dictionary's entries that only removed payloads needed.
    private func removeLeftovers() throws {
        try inSteps { size in
            let stale =
                "SELECT rowid FROM rollups WHERE account IN (SELECT id FROM accounts WHERE rolled_through = 0) LIMIT ?"
            return try change {
                try database.run("DELETE FROM rollups WHERE rowid IN (\(stale))", .integer(Int64(size)))
            } == size
        }
        // No writer may begin to use an entry between its being found unused and its removal.
        try writing {
            _ = try change { try database.run("DELETE FROM accounts WHERE metrics + events = 0") }
            var unused = try unusedEntries()[...]
            try inSteps { size in
                try change {
                    for entry in unused.prefix(size) {
                        try database.run("DELETE FROM dictionary WHERE id = ?", .integer(entry.id))
                    }
                }
                unused = unused.dropFirst(size)
                return !unused.isEmpty
            }
        }
        try giveRoomBack()
        try? writing {
            try database.emptyLog()
            try folder.holdReserve()
        }
    }

    private func unusedEntries() throws -> [DictionaryEntry] {
        var used: Set<Int64> = []
        try database.run("SELECT id FROM accounts") { used.insert($0.integer(0)) }
        for (table, lists) in [
            (FactTable.metrics, ["tag_keys", "tag_values"]),
            (.events, ["tag_keys", "tag_values", "blames", "missing"]),
        ] {
            try database.run("SELECT \(lists.joined(separator: ", ")) FROM \(table.rawValue)") { row in
                for column in 0..<Int32(lists.count) { used.formUnion(row.words(column)) }
            }
        }
        var entries: [DictionaryEntry] = []
        try database.run("SELECT id, category, body FROM dictionary") { entries.append(DictionaryEntry($0)) }
        return try DictionaryEntry.unused(entries, besides: used)
    }

    /// Moves pages from the end of the file into the free ones, and cuts the file short.
    private func giveRoomBack() throws {
        try inSteps { size in
            try writing {
                try change { try database.script("PRAGMA incremental_vacuum(\(size))") }
                _ = try database.checkpoint()
                return try database.integer("PRAGMA freelist_count") > 0
            }
        }
    }

    /// Repeats a step until it returns false. A step that finds the disk full has changed nothing, and is taken again
    /// with the reserve's room and a smaller size.
    private func inSteps(_ step: (_ size: Int) throws -> Bool) throws {
        var size = 512
        while true {
            do {
                guard try step(size) else { return }
                _ = try folder.locked(database.checkpoint)
                size = min(size + size / 2 + 1, 2048)
            } catch let error as StoreError where error.cause == .fullDisk {
                guard folder.releaseReserve() || size > 1 else { throw error }
                size = max(size / 4, 1)
            }
        }
    }
}
