import Foundation
import HangarKit

/// Undecoded files on disk, under a cap. The least recently used go first, and only files named like its own are touched.
///
/// It is only a cache, so a file that cannot be read or written counts as absent.
struct OriginalsFolder {
    private static let suffix: String = "hangar-original"

    private let folder: URL
    private let byteLimit: Int
    private lazy var files: LRUList<String, Void> = list()

    init(folder: URL, byteLimit: Int) {
        self.folder = folder
        self.byteLimit = max(0, byteLimit)
    }

    mutating func read(_ url: URL) -> Data? {
        let (name, header): (String, Data) = Self.label(for: url)
        guard files.touch(name) != nil, let data = try? Data(contentsOf: file(name)), data.starts(with: header) else {
            return nil
        }
        try? FileManager.default.setAttributes([.modificationDate: Date()], ofItemAtPath: file(name).path)
        return data.dropFirst(header.count)
    }

    mutating func write(_ original: Data, for url: URL) {
        let (name, header): (String, Data) = Self.label(for: url)
        let size: Int = header.count + original.count
        guard size <= byteLimit else { return }
        files.remove(name)
        delete(files.trim(cost: byteLimit - size))
        try? FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        // Not atomic: a kill would leave a temporary file that no cap counts, where a cut one is just fetched again.
        try? (header + original).write(to: file(name))
        files.add((), cost: size, for: name)
    }

    /// The name is a hash (FNV-1a), so the file starts with the URL, to tell apart two that collide.
    private static func label(for url: URL) -> (name: String, header: Data) {
        let header = Data("\(url.absoluteString)\n".utf8)
        let hash = header.reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 }
        return ("\(String(hash, radix: 16)).\(suffix)", header)
    }

    private func file(_ name: String) -> URL { folder.appendingPathComponent(name, isDirectory: false) }

    private func delete(_ evicted: [(key: String, value: Void)]) {
        for (name, _) in evicted { try? FileManager.default.removeItem(at: file(name)) }
    }

    private func list() -> LRUList<String, Void> {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
        let found: [(name: String, size: Int, used: Date)] = names.filter { $0.hasSuffix(".\(Self.suffix)") }.map {
            let facts = try? FileManager.default.attributesOfItem(atPath: file($0).path)
            return ($0, (facts?[.size] as? NSNumber)?.intValue ?? 0, facts?[.modificationDate] as? Date ?? .distantPast)
        }
        var stored = LRUList<String, Void>()
        for (name, size, _) in found.sorted(by: { $0.used < $1.used }) { stored.add((), cost: size, for: name) }
        delete(stored.trim(cost: byteLimit))
        return stored
    }
}
