import Foundation
import HangarFiles

/// Where chunks of symbol files wait to be put together. Each is a temporary file, named by its SHA-1.
struct ChunkFolder: Sendable {
    /// A chunk that nobody has asked about for this many seconds was left by an upload that broke off.
    static let lifetime: TimeInterval = 3600
    private static let prefix: String = "hangar-chunks-"

    /// The most bytes that all the chunks may have together.
    let sizeLimit: Int
    private let parent: URL
    private let folder: URL

    init(sizeLimit: Int, in parent: URL = FileManager.default.temporaryDirectory) {
        self.sizeLimit = sizeLimit
        self.parent = parent
        folder = parent.appending(path: Self.prefix + UUID().uuidString)
    }

    static func isName(_ name: String) -> Bool {
        name.utf8.count == 40 && name.utf8.allSatisfy("0123456789abcdef".utf8.contains)
    }

    /// Whether there is room for so many more bytes.
    func hasRoom(for size: Int) -> Bool {
        files(in: folder).reduce(size) { $0 + ((try? $1.resourceValues(forKeys: [.fileSizeKey]))?.fileSize ?? 0) }
            <= sizeLimit
    }

    func keep(_ bytes: Data, named name: String) throws {
        TemporaryPaths.shared.addPrivateFolder(at: folder.path)
        try bytes.write(to: folder.appending(path: name), options: .atomic)
    }

    /// Whether it has the chunk, which then starts its lifetime again.
    func renew(_ name: String) -> Bool { utimes(folder.appending(path: name).path, nil) == 0 }

    func bytes(of name: String) -> Data? { try? Data(contentsOf: folder.appending(path: name)) }

    func remove(_ name: String) { unlink(folder.appending(path: name).path) }

    /// A collector that was killed leaves its folder, so those of all collectors are looked at.
    func removeAbandoned(at now: Date) {
        let isOld: (URL) -> Bool = { file in
            let changed = try? file.resourceValues(forKeys: [.contentModificationDateKey]).contentModificationDate
            return changed.map { now.timeIntervalSince($0) > Self.lifetime } ?? false
        }
        // Anyone can make a link of such a name, to a folder that holds something else.
        for other in files(in: parent)
        where other.lastPathComponent.hasPrefix(Self.prefix) && Self.isOwnFolder(other.path) {
            let wasIdle = isOld(other)
            for file in files(in: other) where isOld(file) { unlink(file.path) }
            if wasIdle { rmdir(other.path) }
        }
    }

    private static func isOwnFolder(_ path: String) -> Bool {
        var status = stat()
        return lstat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR && status.st_uid == geteuid()
    }

    private func files(in folder: URL) -> [URL] {
        ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).map { folder.appending(path: $0) }
    }
}
