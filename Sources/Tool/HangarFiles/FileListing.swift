import Foundation

/// The files at and below some paths, in name order. Links are followed, and a folder is entered once.
package struct FileListing: Sendable {
    package struct File: Equatable, Sendable {
        package let path: String
        /// Whether the user named it, as opposed to its lying in a folder that they named.
        package let isNamed: Bool
        /// True for a folder that is read as a whole.
        package let isFolder: Bool

        package init(path: String, isNamed: Bool, isFolder: Bool = false) {
            self.isFolder = isFolder
            self.path = path
            self.isNamed = isNamed
        }
    }

    package var files: [File] = []
    /// The folders that `enters` turned down.
    package private(set) var foldersNotEntered: [String] = []
    package private(set) var unreadableFolders: [(path: String, error: FileError)] = []

    private var entered: Set<[UInt64]> = []

    /// A path that is no folder is listed as it is, so that opening it tells what is wrong with it.
    package init(_ paths: [String], enters: (String) -> Bool = { _ in true }) {
        for path in paths {
            guard path != Unwrapper.standardInput, Self.type(of: path) == S_IFDIR else {
                files.append(File(path: path, isNamed: true))
                continue
            }
            var pending = [path]
            let first = files.count
            defer { files[first...].sort { $0.path < $1.path } }
            while let folder = pending.popLast() {
                if enters(folder) { pending += list(folder).reversed() } else { foldersNotEntered.append(folder) }
            }
        }
    }

    /// False for standard input and other pipes.
    package static func canBeReadAgain(_ path: String) -> Bool {
        path != Unwrapper.standardInput && [S_IFREG, S_IFDIR].contains(type(of: path))
    }

    /// Whether a name is one that Finder, Windows, git or the monitor leaves behind.
    static func isLitter(_ name: Substring) -> Bool {
        name.utf8.starts(with: "._".utf8) || litter.contains(name)
    }

    private static let litter: [Substring] = [
        ".DS_Store", "__MACOSX", ".git", ".gitkeep", ".hangar-runs", "Thumbs.db", "desktop.ini",
    ]

    /// Adds the folder's files and returns its folders. `FileManager` would cost a `stat` for each entry.
    private mutating func list(_ folder: String) -> [String] {
        guard let directory = opendir(folder) else {
            unreadableFolders.append((folder, .system(code: errno)))
            return []
        }
        defer { closedir(directory) }
        var status = stat()
        fstat(dirfd(directory), &status)
        guard entered.insert([UInt64(truncatingIfNeeded: status.st_dev), UInt64(status.st_ino)]).inserted else {
            return []
        }
        let prefix = folder.hasSuffix("/") ? folder : folder + "/"
        var folders: [String] = []
        var found: [String] = []
        while let entry = readdir(directory) {
            guard let start = entry.pointer(to: \.d_name) else { continue }
            let name = String(cString: UnsafeRawPointer(start).assumingMemoryBound(to: CChar.self))
            if name == "." || name == ".." || Self.isLitter(name[...]) { continue }
            let path = prefix + name
            switch Int(entry.pointee.d_type) == Int(DT_REG) ? S_IFREG : Self.type(of: path) {
            case S_IFDIR: folders.append(path)
            case S_IFREG, nil: found.append(path)
            default: break  // Opening a pipe or a device could wait for ever.
            }
        }
        files += found.map { File(path: $0, isNamed: false) }
        return folders.sorted()
    }

    private static func type(of path: String) -> mode_t? {
        var status = stat()
        return stat(path, &status) == 0 ? status.st_mode & S_IFMT : nil
    }
}
