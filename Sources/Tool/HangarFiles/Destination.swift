import Foundation

/// A file that is written whole or not at all. The bytes go to a draft beside it, which then takes its place.
///
/// A device or a pipe cannot be replaced, and is written to as it is.
package final class Destination {
    private let file: FileHandle
    /// The draft and the path that it is to take, where there is a draft.
    private let move: (draft: String, target: String)?

    package init(_ path: String) throws(FileError) {
        let target = Self.followingLinks(path)
        var status = stat()
        let exists = stat(target, &status) == 0
        let namesDescriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"].contains(where: path.hasPrefix)
        if namesDescriptor || exists && status.st_mode & S_IFMT != S_IFREG {
            file = try Self.open(path, flags: O_APPEND)
            move = nil
            return
        }
        // A rename asks only the folder's permission, and a read-only file is meant to stay.
        if exists, access(target, W_OK) != 0 { throw .system(code: errno) }
        let folder = (target as NSString).deletingLastPathComponent
        // It has the name of Finder's litter, so that no command that reads this folder takes it for an input.
        let name = "\(folder.isEmpty ? "." : folder)/._hangar-\(UUID())"
        var opened = FileHandle.nullDevice
        let draft = try TemporaryPaths.shared.add { () throws(FileError) in
            opened = try Self.open(name, flags: O_CREAT | O_EXCL)
            return name
        }
        file = opened
        move = (draft, target)
        if exists { fchmod(file.fileDescriptor, status.st_mode & 0o777) }
    }

    deinit {
        if let move { TemporaryPaths.shared.remove(move.draft) }
    }

    package func write(_ bytes: Data) throws(FileError) {
        guard (try? file.write(contentsOf: bytes)) != nil else { throw .system(code: errno) }
    }

    /// Until this returns, whatever was at the path is still there.
    package func complete() throws(FileError) {
        guard let move else { return }
        guard fsync(file.fileDescriptor) == 0, rename(move.draft, move.target) == 0 else { throw .system(code: errno) }
    }

    /// The path that a write would reach, whether or not a file is there yet.
    package static func followingLinks(_ path: String) -> String {
        var url = URL(fileURLWithPath: path)
        for _ in 0..<40 {
            let folder = url.deletingLastPathComponent().resolvingSymlinksInPath()
            url = folder.appendingPathComponent(url.lastPathComponent)
            guard let link = try? FileManager.default.destinationOfSymbolicLink(atPath: url.path) else { break }
            url = link.hasPrefix("/") ? URL(fileURLWithPath: link) : folder.appendingPathComponent(link)
        }
        return url.path
    }

    private static func open(_ path: String, flags: Int32) throws(FileError) -> FileHandle {
        let descriptor = Foundation.open(path, O_WRONLY | O_CLOEXEC | flags, 0o666)
        guard descriptor >= 0 else { throw .system(code: errno) }
        return FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    }
}
