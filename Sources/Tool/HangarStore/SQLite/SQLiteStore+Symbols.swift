import Foundation
import HangarDigests
import HangarFiles
import HangarModel

extension SQLiteStore {
    private var symbolFolder: String { "\(location)/symbols" }

    package func symbolFiles() throws -> [StoredSymbols] {
        let checksum = version == Schema.version ? "checksum" : "NULL"
        var files: [StoredSymbols] = []
        try database.run(
            "SELECT uuid, name, detail, size, added, \(checksum) FROM symbol_files ORDER BY name, added, uuid"
        ) { row in
            guard let id = BuildID(hex: row.blob(0)) else { throw Unpacker.Damage() }
            var file = StoredSymbols(
                id: id, name: row.text(1), detail: UInt64(bitPattern: row.integer(2)), size: Int(row.integer(3)),
                added: row.integer(4), path: "\(symbolFolder)/\(id)")
            file.checksum = row.optionalInteger(5)
            files.append(file)
        }
        return files
    }

    /// The files never leave their paths.
    package func fetch(_ file: StoredSymbols) throws {
        guard !Self.isSound(file) else { return }
        throw StoreError.damagedSymbols(file, at: location)
    }

    /// The file is in place before its row, so a kill between the two leaves nothing that is listed but absent.
    package func addSymbolFile(
        id: BuildID, name: String, detail: UInt64, at now: Timestamp, write: (String) throws -> Void
    ) throws -> Bool {
        try change {
            let path = "\(symbolFolder)/\(id)"
            if let kept = try symbolFiles().first(where: { $0.id == id }), kept.detail >= detail, Self.isSound(kept) {
                return false
            }
            try folder.holdReserve()

            // Writers take turns, so whatever is in here was left by one that was killed.
            let incoming = "\(symbolFolder)/incoming"
            try? FileManager.default.removeItem(atPath: incoming)
            try FileManager.default.createPrivateFolder(at: symbolFolder)
            _ = try TemporaryPaths.shared.add {
                try FileManager.default.createPrivateFolder(at: incoming)
                return incoming
            }
            defer { TemporaryPaths.shared.remove(incoming) }
            let failure = "cannot keep symbols"
            try write("\(incoming)/file")
            try folder.flush("\(incoming)/file", orFail: failure)
            guard rename("\(incoming)/file", path) == 0 else { throw folder.systemError(failure) }
            for parent in [symbolFolder, location] { try folder.flush(parent, orFail: failure) }

            try database.run("DELETE FROM names WHERE uuid = ?", .text(id.description))
            var file = StoredSymbols(
                id: id, name: name, detail: detail, size: StoreFolder.size(of: path) ?? 0, added: now, path: path)
            file.checksum = Self.checksum(ofFile: path)
            try list(file)
            return true
        }
    }

    package func remove(_ file: StoredSymbols) throws {
        try change {
            for table in ["symbol_files", "names"] {
                try database.run("DELETE FROM \(table) WHERE uuid = ?", .text(file.id.description))
            }
            unlink(file.path)
        }
    }

    func list(_ file: StoredSymbols) throws {
        let numbers = [Int64(bitPattern: file.detail), Int64(file.size), file.added, file.checksum ?? 0]
        try database.run(
            "REPLACE INTO symbol_files VALUES (?, ?, ?, ?, ?, ?)",
            [.text(file.id.description), .text(file.name)] + numbers.map(Database.Value.integer))
    }

    static func checksum(ofFile path: String) -> Int64? {
        (try? Data(contentsOf: URL(fileURLWithPath: path), options: .alwaysMapped))?.withUnsafeBytes(
            HangarDigests.checksum)
    }

    private static func isSound(_ file: StoredSymbols) -> Bool {
        StoreFolder.size(of: file.path) == file.size
            && (file.checksum == nil || checksum(ofFile: file.path) == file.checksum)
    }

    // MARK: The cache of names

    package func cachedNames(in file: StoredSymbols, at offsets: [UInt64]) throws -> [UInt64: [Symbol]] {
        let key = Self.key(of: file)
        var names: [UInt64: [Symbol]] = [:]
        for offset in offsets {
            try database.run(
                "SELECT body FROM names WHERE uuid = ? AND detail = ? AND offset = ?",
                key + [.integer(Int64(bitPattern: offset))]
            ) { row in
                names[offset] = try Unpacker.unpack(row.blob(0)) { $0.list { $0.symbol() } }
            }
        }
        return names
    }

    /// Names are kept under their file's detail, so those of a file that has just been replaced are never served.
    package func cache(_ names: [UInt64: [Symbol]], in file: StoredSymbols) {
        let key = Self.key(of: file)
        try? change(waits: false) {
            try folder.holdReserve()
            for (offset, symbols) in names.sorted(by: { $0.key < $1.key }) {
                let body = Packer.pack { $0.list(symbols) { $0.symbol($1) } }
                try database.run(
                    "REPLACE INTO names VALUES (?, ?, ?, ?)", key + [.integer(Int64(bitPattern: offset)), .blob(body)])
            }
        }
    }

    private static func key(of file: StoredSymbols) -> [Database.Value] {
        [.text(file.id.description), .integer(Int64(bitPattern: file.detail))]
    }

    // MARK: The system's names

    package func namedLibraries() throws -> [BuildID: NamedLibrary] {
        var libraries: [BuildID: NamedLibrary] = [:]
        let extent = "SELECT count(*) + total(distance) FROM ranges WHERE ranges.uuid = libraries.uuid"
        try database.run("SELECT uuid, name, (\(extent)) FROM libraries") { row in
            guard let id = BuildID(hex: row.blob(0)) else { throw Unpacker.Damage() }
            libraries[id] = NamedLibrary(name: row.text(1), extent: row.integer(2))
        }
        return libraries
    }

    package func namedRanges(in library: BuildID) throws -> [NamedRange] {
        var ranges: [NamedRange] = []
        try database.run("SELECT start, distance, function FROM ranges WHERE uuid = ?", .text(library.description)) {
            row in
            let start = UInt64(bitPattern: row.integer(0))
            let end = max(start, start &+ UInt64(bitPattern: row.integer(1)))
            ranges.append(NamedRange(offsets: start...end, function: row.text(2)))
        }
        return ranges
    }

    package func learn(_ ranges: [NamedRange], in library: BuildID, named name: String) throws {
        try change { try keep(ranges, in: library, named: name) }
    }

    func keep(_ ranges: some Sequence<NamedRange>, in library: BuildID, named name: String) throws {
        let id = Database.Value.text(library.description)
        try database.run("INSERT OR IGNORE INTO libraries VALUES (?, ?)", id, .text(name))
        for range in ranges {
            try database.run(
                """
                INSERT INTO ranges VALUES (?, ?, ?, ?)
                ON CONFLICT (uuid, start, function) DO UPDATE SET distance = max(distance, excluded.distance)
                """, id, .integer(Int64(bitPattern: range.offsets.lowerBound)), .text(range.function),
                .integer(Int64(clamping: range.offsets.upperBound - range.offsets.lowerBound)))
        }
    }
}
