import Foundation
import HangarModel

// Upgrading, rereading and repairing all write a new database, the draft, from the old one's originals. The old one is not
// touched until the draft is whole, and then one rename puts the draft in its place.

extension SQLiteStore {
    package func reread(with rereader: Rereader) throws -> Int {
        try writing {
            try followReplacement()
            folder.removeDraft()
            try rebuild(with: rereader, to: "write its database anew", resuming: nil)
            return try payloadCount()
        }
    }

    /// An upgrade that was cut off goes on from where it was, unless an older Hangar has changed the originals since.
    func upgrade(with rereader: Rereader) throws {
        try writing {
            // Another process may have upgraded it while this one waited for the lock.
            if database.hasMoved { try reconnect() }
            guard version < Schema.version else { return }
            var state: [UInt8] = []
            _ = try? database.run(
                "SELECT count(*) || ' ' || max(id) || ' ' || total(stored) || ' ' || total(pruned_before) FROM originals"
            ) {
                state = Array($0.blob(0))
            }
            let progress = try? SQLiteStore(database: folder.draft, in: folder, .existing).settings(named: .upgrade)
                .last
            if let progress, progress.value == state {
                try rebuild(with: rereader, to: "be upgraded", resuming: progress)
            } else {
                folder.removeDraft()
                try rebuild(with: rereader, to: "be upgraded", resuming: Setting(rank: 0, value: state))
            }
        }
    }

    /// `progress` has the id of the last original that the draft has already.
    private func rebuild(with rereader: Rereader, to purpose: String, resuming progress: Setting?) throws {
        try folder.requireRoom(roomForDraft(), to: purpose)
        if let progress { rereader.announceUpgrade(at: location, to: Schema.version, isResumed: progress.rank > 0) }
        let damagedBefore = rereader.damaged.count
        do {
            let draft = try SQLiteStore(database: folder.draft, in: folder, .creating)
            try draft.change { try copySmallTables(to: draft, damaged: rereader.passOver) }
            let key = try draft.installKey()
            try forEachOriginal(after: progress?.rank ?? 0, damaged: rereader.passOver) { originals, last in
                let payloads = rereader.payloads(in: originals, key: key)
                try draft.change {
                    _ = try draft.insert(payloads, at: 0)
                    if let progress { try draft.insert(Setting(rank: last, value: progress.value), named: .upgrade) }
                }
            }
            try draft.rollUp(backlog: 1)
            try draft.database.emptyLog()
            draft.database.close()
        } catch {
            folder.removeDraft()
            throw error
        }
        if rereader.damaged.count > damagedBefore {
            unlink(folder.damagedCopy)
            link(folder.database, folder.damagedCopy)
        }
        try replaceDatabaseWithDraft()
    }

    /// The caller holds the lock. The old database is made whole first, in case this is cut off after its log is gone.
    func replaceDatabaseWithDraft() throws {
        var status = stat()
        if stat(folder.database, &status) == 0 {
            // Root may look after a store that a collector's own user has to open.
            _ = chown(folder.draft, status.st_uid, status.st_gid)
            chmod(folder.draft, status.st_mode & 0o777)
        }
        while try !database.checkpoint() { Thread.sleep(forTimeInterval: 0.05) }
        database.close()
        try folder.replaceDatabaseWithDraft()
        try reconnect()
        try? folder.holdReserve()
    }

    /// Format 1 compressed many payloads together, so there its size alone says too little.
    private func roomForDraft() -> Int {
        let bytes = ((try? usedBytes()) ?? StoreFolder.size(of: folder.database) ?? 0)
        let payloads = version < Schema.version ? Int((try? database.integer("SELECT count(*) FROM reports")) ?? 0) : 0
        let log = min(bytes, 250_000_000)
        return bytes + bytes / 4 + payloads * 700 + log + (1 << 20)
    }

    /// All that is not read from the originals. The system's names include those of reports that have been pruned.
    private func copySmallTables(to draft: SQLiteStore, damaged: (String) -> Void) throws {
        func salvaging(_ name: String, _ copy: () throws -> Void) throws {
            do { try copy() } catch let error as StoreError where error.cause == .damage { damaged(name) }
        }
        try salvaging("the key for install ids") {
            let keys = try settings(named: .installKey)
            if !keys.isEmpty { try draft.database.run("DELETE FROM settings") }
            for key in keys { try draft.insert(key, named: .installKey) }
        }
        for name in [.ownership] + SettingName.lasting {
            try salvaging("the settings named \(name.rawValue)") {
                for setting in try settings(named: name) { try draft.insert(setting, named: name) }
            }
        }
        try salvaging("the list of symbol files") {
            for var file in try symbolFiles() {
                file.checksum = file.checksum ?? Self.checksum(ofFile: file.path)
                try draft.list(file)
            }
        }
        try salvaging("the system's names") {
            for (id, library) in try namedLibraries() {
                try draft.keep(namedRanges(in: id), in: id, named: library.name)
            }
        }
    }

    // MARK: Originals

    package func forEachOriginal(damaged: (String) -> Void, _ body: ([Original]) throws -> Void) throws {
        try forEachOriginal(after: 0, damaged: damaged) { originals, _ in try body(originals) }
    }

    /// Hands out each batch with the id of its last original. Where a page cannot be read, it tries the ids after that.
    private func forEachOriginal(
        after start: Int64, damaged: (String) -> Void, _ body: ([Original], _ last: Int64) throws -> Void
    ) throws {
        struct BatchIsFull: Error {}
        let columns = version == Schema.version ? "record" : "zstd, file, entry, stored, pruned_before"
        let tables = ["originals", version == Schema.version ? "payloads" : "reports"]
        let highest = tables.compactMap { try? database.integer("SELECT max(id) FROM \($0)") }.max()
        guard let highest else { throw StoreError.damaged("none of its originals can be found", at: location) }
        var last = start
        var isInGap = false
        var isDone = false
        while !isDone {
            var batch: [Original] = []
            var size = 0
            do {
                try database.run("SELECT id, \(columns) FROM originals WHERE id > ? ORDER BY id", .integer(last)) {
                    row in
                    switch original(in: row) {
                    case .success(let original): batch.append(original)
                    case .failure(let damage): damaged(damage.name)
                    }
                    last = max(last + 1, min(row.integer(0), max(highest, last + 1_000_000)))
                    isInGap = false
                    size += row.blob(1).count
                    if size >= Original.batchBytes { throw BatchIsFull() }
                }
                isDone = true
            } catch is BatchIsFull {
            } catch let error as StoreError where error.cause == .damage {
                if !isInGap { damaged("one or more payloads, from number \(last + 1) on") }
                isInGap = true
                last += 1
                isDone = last >= highest
            }
            if !batch.isEmpty { try body(batch, last) }
        }
    }

    private func original(in row: Database.Row) -> Result<Original, Original.Damaged> {
        guard version < Schema.version else { return Original.read(record: row.blob(1)) }
        return .success(
            Original(
                file: row.text(2), entry: row.text(3), stored: row.integer(4), compressedText: Array(row.blob(1)),
                prunedBefore: row.optionalInteger(5)))
    }

    // MARK: Checking and copying

    /// This reads every page that is in use, and so verifies their checksums too.
    package func structuralFaults() throws -> [String] {
        var faults: [String] = []
        try database.run("PRAGMA integrity_check(10)") { row in
            faults += row.text(0).split(separator: "\n").filter { $0 != "ok" && !$0.hasPrefix("***") }.map {
                "SQLite finds: \($0)"
            }
        }
        return faults
    }

    /// Copies the database as it is at one moment into an empty folder, while other processes go on writing.
    /// The copy lists the symbol files, but has none of them yet.
    package func copyDatabase(to path: String) throws {
        let target = StoreFolder(path)
        try FileManager.default.createPrivateFolder(at: path)
        do {
            let copy = try Database(path: target.draft, creates: true, location: path)
            chmod(target.draft, 0o600)
            try database.copy(to: copy)
            copy.close()
            try target.replaceDatabaseWithDraft()
            try target.holdReserve()
        } catch {
            target.removeDraft()
            throw error
        }
    }
}
