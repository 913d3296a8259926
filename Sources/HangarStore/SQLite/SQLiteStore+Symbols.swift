import Foundation
import HangarFiles
import HangarModel

extension SQLiteStore {
    private var symbolFolder: String { "\(location)/symbols" }

    package func symbolFiles() throws -> [StoredSymbols] {
        var files: [StoredSymbols] = []
        try database.run("SELECT uuid, name, detail, size, added FROM symbol_files ORDER BY name, added, uuid") { row in
            guard let id = BuildID(hex: row.blob(0)) else { throw Unpacker.Damage() }
            files.append(
                StoredSymbols(
                    id: id, name: row.text(1), detail: UInt64(bitPattern: row.integer(2)), size: Int(row.integer(3)),
                    added: row.integer(4), path: "\(symbolFolder)/\(id)"))
        }
        return files
    }

    /// The files never leave their paths.
    package func fetch(_ file: StoredSymbols) {}

    /// The file is in place before its row, so a kill between the two leaves nothing that is listed but absent.
    package func addSymbolFile(
        id: BuildID, name: String, detail: UInt64, at now: Timestamp, write: (String) throws -> Void
    ) throws -> Bool {
        try change {
            let path: String = "\(symbolFolder)/\(id)"
            let kept: StoredSymbols? = try symbolFiles().first { $0.id == id }
            if let kept, kept.detail >= detail, Self.size(of: path) == kept.size { return false }
            // Writers take turns, so whatever is in here was left by one that was killed.
            let incoming: String = "\(symbolFolder)/incoming"
            try? FileManager.default.removeItem(atPath: incoming)
            try FileManager.default.createPrivateFolder(at: symbolFolder)
            _ = try TemporaryPaths.shared.add {
                try FileManager.default.createPrivateFolder(at: incoming)
                return incoming
            }
            defer { TemporaryPaths.shared.remove(incoming) }
            let failure = "cannot keep symbols"
            try write("\(incoming)/file")
            try flush("\(incoming)/file", orFail: failure)
            guard rename("\(incoming)/file", path) == 0 else { throw systemError(failure) }
            for folder in [symbolFolder, location] { try flush(folder, orFail: failure) }
            try database.run("DELETE FROM names WHERE uuid = ?", .text(id.description))
            try database.run(
                "REPLACE INTO symbol_files VALUES (?, ?, ?, ?, ?)", .text(id.description), .text(name),
                .integer(Int64(bitPattern: detail)), .integer(Int64(Self.size(of: path) ?? 0)), .integer(now))
            return true
        }
    }

    package func cachedNames(in file: StoredSymbols) throws -> [UInt64: [Symbol]] {
        var names: [UInt64: [Symbol]] = [:]
        let sql: String = "SELECT offset, body FROM names WHERE uuid = ? AND detail = ?"
        try database.run(sql, .text(file.id.description), .integer(Int64(bitPattern: file.detail))) { row in
            names[UInt64(bitPattern: row.integer(0))] = try Unpacker.unpack(row.blob(1)) { $0.list { $0.symbol() } }
        }
        return names
    }

    /// Names are kept under their file's detail, so those of a file that has just been replaced are never served.
    package func cache(_ names: [UInt64: [Symbol]], in file: StoredSymbols) {
        try? change(waits: false) {
            for (offset, symbols) in names {
                try database.run(
                    "REPLACE INTO names VALUES (?, ?, ?, ?)", .text(file.id.description),
                    .integer(Int64(bitPattern: file.detail)),
                    .integer(Int64(bitPattern: offset)), .blob(Packer.pack { $0.list(symbols) { $0.symbol($1) } }))
            }
        }
    }

    private static func size(of path: String) -> Int? {
        (try? FileManager.default.attributesOfItem(atPath: path))?[.size] as? Int
    }
}
