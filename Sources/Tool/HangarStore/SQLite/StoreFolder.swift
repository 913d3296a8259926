import Foundation

/// The files of a store in a folder, and the locks on them.
package final class StoreFolder {
    package static let databaseName: String = "hangar.sqlite"

    /// Deleting rows takes room before it gives any back, so a store holds this much in a file of its own.
    private static let reserveSizes: ClosedRange<Int> = (1 << 19)...(1 << 23)

    let path: String
    private var lockDepth: Int = 0

    init(_ path: String) {
        self.path = path
    }

    var database: String { URL(fileURLWithPath: path).appendingPathComponent(Self.databaseName).path }
    /// A database that is being written to take the place of the present one.
    var draft: String { database + "-draft" }
    /// What a repair leaves of a database from which it could not read everything.
    var damagedCopy: String { database + "-damaged" }
    private var reserve: String { database + "-reserve" }

    // MARK: Locks

    /// Writers queue on the folder. SQLite's own waiting is by retrying, in which one busy writer can starve another.
    /// Without `waits`, it throws if another process has the lock.
    func locked<Result>(waits: Bool = true, _ body: () throws -> Result) throws -> Result {
        guard lockDepth == 0 else { return try body() }
        return try holding(open(path, O_RDONLY | O_CLOEXEC), LOCK_EX | (waits ? 0 : LOCK_NB)) {
            lockDepth += 1
            defer { lockDepth -= 1 }
            return try body()
        }
    }

    /// A database and its log are found by their names, so one must not be replaced while another process is between
    /// opening the two. Where the lock's file cannot be made, neither can a replacement.
    func opening<Result>(_ body: () throws -> Result) throws -> Result {
        let file = openReplacementLock()
        return file < 0 ? try body() : try holding(file, LOCK_SH, body)
    }

    /// Puts the draft in the database's place. The caller holds the writers' lock, and has closed both.
    /// Other processes go on reading the old one until they open the store again.
    func replaceDatabaseWithDraft() throws {
        let failure = "cannot be replaced"
        try flush(draft, orFail: failure)
        try holding(openReplacementLock(), LOCK_EX) {
            removeLog(of: database)
            guard rename(draft, database) == 0 else { throw systemError(failure) }
        }
        try flush(path, orFail: failure)
    }

    func removeDraft() {
        removeLog(of: draft)
        unlink(draft)
    }

    private func removeLog(of database: String) {
        for ending in ["-wal", "-shm", "-journal"] { unlink(database + ending) }
    }

    private func openReplacementLock() -> Int32 { open(database + "-lock", O_RDONLY | O_CREAT | O_CLOEXEC, 0o644) }

    private func holding<Result>(_ file: Int32, _ operation: Int32, _ body: () throws -> Result) throws -> Result {
        defer { close(file) }
        while flock(file, operation) != 0 {
            guard errno == EINTR else { throw systemError("cannot be locked") }
        }
        return try body()
    }

    // MARK: Room

    /// Throws if the disk has no room for the reserve, so that new payloads never take the room that pruning needs.
    func holdReserve() throws {
        let wanted = min(max(Self.size(of: database) ?? 0, 1) / 16, Self.reserveSizes.upperBound)
        let held = Self.size(of: reserve) ?? 0
        guard held < max(wanted / 2, Self.reserveSizes.lowerBound) else { return }
        let file = open(reserve, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0o600)
        defer { close(file) }
        // Random, so that a file system that compresses still gives it room.
        let block = (0..<8192).map { _ in UInt64.random(in: 0...UInt64.max) }
        for _ in stride(from: held, to: max(wanted, Self.reserveSizes.lowerBound), by: block.count * 8) {
            guard write(file, block, block.count * 8) < 0 else { continue }
            // A limit on the size of one file does not bear on the log, which is another.
            if errno == EFBIG { return }
            throw [ENOSPC, EDQUOT].contains(errno)
                ? StoreError(location: path, reason: "is on a disk that is full", cause: .fullDisk)
                : systemError("cannot be written to")
        }
    }

    /// Gives the reserve's room back to the disk, and returns whether there was a reserve.
    @discardableResult
    func releaseReserve() -> Bool { unlink(reserve) == 0 }

    /// Throws unless the disk has this many bytes for the draft, counting those that it has already.
    func requireRoom(_ bytes: Int, to purpose: String) throws {
        let attributes = try FileManager.default.attributesOfFileSystem(forPath: path)
        let room = (attributes[.systemFreeSize] as? NSNumber)?.intValue ?? .max / 2
        guard room + (Self.size(of: draft) ?? 0) < bytes else { return }
        let reason =
            "needs \(bytes / 1_000_000 + 1) MB of free room to \(purpose), and its disk has \(room / 1_000_000) MB. "
            + "It was not changed. Make room, or copy it to another disk with hangar migrate"
        throw StoreError(location: path, reason: reason, cause: .fullDisk)
    }

    // MARK: Files

    static func size(of path: String) -> Int? {
        (try? FileManager.default.attributesOfItem(atPath: path))?[.size] as? Int
    }

    package static func flushList(of folder: String) throws {
        try StoreFolder(folder).flush(folder, orFail: "cannot be written to")
    }

    /// Returns once a file, or a folder's list of files, is on the disk for good.
    func flush(_ path: String, orFail failure: String) throws {
        let file = open(path, O_RDONLY | O_CLOEXEC)
        defer { close(file) }
        #if os(macOS)
            // Not every file system has the full sync.
            if fcntl(file, F_FULLFSYNC) == 0 { return }
        #endif
        guard fsync(file) == 0 else { throw systemError(failure) }
    }

    func systemError(_ failure: String) -> StoreError {
        StoreError(location: path, reason: "\(failure): \(String(cString: strerror(errno)))")
    }
}

extension FileManager {
    /// Makes a folder that only its owner can enter. One that exists is left as it is, and so are the folders above.
    package func createPrivateFolder(at path: String) throws {
        let folder = URL(fileURLWithPath: path).standardizedFileURL
        try createDirectory(at: folder.deletingLastPathComponent(), withIntermediateDirectories: true)
        // Where this fails for another reason than that the folder exists, the call after it says why.
        mkdir(folder.path, 0o700)
        try createDirectory(at: folder, withIntermediateDirectories: true)
    }
}
