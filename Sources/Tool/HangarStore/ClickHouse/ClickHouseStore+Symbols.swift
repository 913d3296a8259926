import Foundation
import HangarDigests
import HangarFiles
import HangarModel

/// Symbol files are kept in the database, so that all who share it have them. A symbolizer reads a local copy, which is
/// named by the file's digest.
extension ClickHouseStore {
    /// Small, since a server holds thousands of rows at a time when it merges.
    private static let pieceBytes: Int = 1 << 14
    private static let requestBytes: Int = 1 << 23

    package func symbolFiles() throws -> [StoredSymbols] {
        var files: [StoredSymbols] = []
        let select = Select(
            integers: ["detail", "size", "added", "digest"], strings: ["uuid", "name"],
            from: "\(cluster.table("symbol_files")) FINAL ORDER BY name, added, uuid", seconds: Cluster.writeSeconds)
        try cluster.forEach(select, on: Self.home) { row in
            guard let id = BuildID(hex: row.blobs[0]) else { throw Unpacker.Damage() }
            files.append(
                StoredSymbols(
                    id: id, name: row.text(1), detail: row.unsigned(0), size: row.count(1), added: row.integers[2],
                    path: "\(cacheFolder)/\(row.unsigned(3))"))
        }
        return files
    }

    /// The pieces are in before the row that lists them.
    package func addSymbolFile(
        id: BuildID, name: String, detail: UInt64, at now: Timestamp, write: (String) throws -> Void
    ) throws -> Bool {
        _ = try schema.generation()
        if try symbolFiles().contains(where: { $0.id == id && $0.detail >= detail }) { return false }
        try withIncomingFile { path in
            try write(path)
            let file = try Data(contentsOf: URL(fileURLWithPath: path), options: .alwaysMapped)
            let digest = file.withUnsafeBytes(Self.digest)
            for first in stride(from: 0, to: file.count, by: Self.requestBytes) {
                var rows = Packer()
                for start in stride(from: first, to: min(first + Self.requestBytes, file.count), by: Self.pieceBytes) {
                    rows.fixed(digest)
                    rows.fixed(UInt64(start))
                    file.withUnsafeBytes { rows.blob($0[start...].prefix(Self.pieceBytes)) }
                }
                try cluster.insert([rows], into: "symbol_pieces")
            }
            var row = Packer()
            row.text(id.description)
            for number in [detail, digest, UInt64(file.count)] { row.fixed(number) }
            row.fixed(now)
            row.text(name)
            try cluster.insert([row], into: "symbol_files")
        }
        return true
    }

    package func fetch(_ file: StoredSymbols) throws {
        let digestOfCopy: (URL) -> UInt64? = {
            (try? Data(contentsOf: $0, options: .alwaysMapped))?.withUnsafeBytes(Self.digest)
        }
        let copy = URL(fileURLWithPath: file.path)
        guard let digest = UInt64(copy.lastPathComponent), digestOfCopy(copy) != digest else { return }
        try withIncomingFile { path in
            let url = URL(fileURLWithPath: path)
            try Data().write(to: url)
            let copy = try FileHandle(forWritingTo: url)
            for first in stride(from: 0, to: file.size, by: Self.requestBytes) {
                let source =
                    "\(cluster.table("symbol_pieces")) FINAL WHERE digest = \(digest) "
                    + "AND start >= \(first) AND start < \(first + Self.requestBytes) ORDER BY start"
                try cluster.forEach(Select(strings: ["bytes"], from: source), on: Self.home) {
                    try copy.write(contentsOf: $0.blobs[0])
                }
            }
            try copy.synchronize()
            guard digestOfCopy(url) == digest else {
                throw StoreError.damagedSymbols(file, at: location)
            }
            guard rename(path, file.path) == 0 else { throw cacheFault(String(cString: strerror(errno))) }
        }
    }

    package func remove(_ file: StoredSymbols) throws {
        for table in ["symbol_files", "names"] { try delete(from: table, where: "uuid = '\(file.id)'") }
        guard let digest = UInt64(URL(fileURLWithPath: file.path).lastPathComponent) else { return }
        try delete(from: "symbol_pieces", where: "digest = \(digest)")
    }

    package func cachedNames(in file: StoredSymbols, at offsets: [UInt64]) throws -> [UInt64: [Symbol]] {
        var names: [UInt64: [Symbol]] = [:]
        for chunk in offsets.chunks(of: 20_000) {
            let terms = ["uuid = '\(file.id)'", "detail = \(file.detail)", chunk.sql(holding: "address")]
            let select = Select(
                integers: ["address"], strings: ["body"], from: "\(cluster.table("names")) WHERE \(terms.conjunction)")
            try cluster.forEach(select, on: Self.home) {
                names[$0.unsigned(0)] = try $0.unpack(0) { $0.list { $0.symbol() } }
            }
        }
        return names
    }

    package func cache(_ names: [UInt64: [Symbol]], in file: StoredSymbols) {
        var rows = Packer()
        for (offset, symbols) in names {
            rows.text(file.id.description)
            rows.fixed(file.detail)
            rows.fixed(offset)
            rows.blob(Packer.pack { $0.list(symbols) { $0.symbol($1) } })
        }
        if (try? schema.generation()) != nil { try? cluster.insert([rows], into: "names") }
    }

    /// The first 64 bits of SHA-256.
    private static func digest(_ bytes: UnsafeRawBufferPointer) -> UInt64 {
        SHA256.digest(bytes).prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
    }

    private func withIncomingFile(_ body: (_ path: String) throws -> Void) throws {
        let folder = "\(cacheFolder)/incoming-\(UUID())"
        do {
            try FileManager.default.createPrivateFolder(at: cacheFolder)
            _ = try TemporaryPaths.shared.add {
                try FileManager.default.createPrivateFolder(at: folder)
                return folder
            }
            defer { TemporaryPaths.shared.remove(folder) }
            try body("\(folder)/file")
        } catch let error as CocoaError {
            throw cacheFault(error.localizedDescription)
        }
    }

    private func cacheFault(_ cause: String) -> StoreError {
        cluster.fault("needs to write copies of symbols in \(cacheFolder): \(cause)")
    }
}
