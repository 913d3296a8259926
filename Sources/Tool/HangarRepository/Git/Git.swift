import Foundation

// Versions and paths come from reports, which anyone can send. So they reach git only on its standard input, or as paths
// that git itself has listed, after `--`. Files are read from its objects and never from the disk.

/// The questions that are put to one repository. One thread uses it at a time.
final class Git {
    /// One commit's change to one file.
    struct Change {
        let commit: String
        let hasParent: Bool
        let author: String
        let date: String
        let subject: String
        /// The file's content, as the ids of objects. Nil where it was not there.
        let before: String?
        let after: String?
        let path: String
        /// The same, unless it moved.
        let earlierPath: String
    }

    /// A larger file is generated, or is no source code.
    private static let largestFile: Int = 3_000_000
    static let mostChanges: Int = 1000

    private let folder: String
    private let objects: GitProcess

    init(folder: String) throws(RepositoryError) {
        self.folder = folder
        objects = try GitProcess(["cat-file", "--batch"], in: folder)
    }

    func start(_ arguments: [String]) throws(RepositoryError) -> GitProcess { try GitProcess(arguments, in: folder) }

    // MARK: Objects

    /// The objects with these names, each with its id. Nil for one that is missing or too large.
    func read(_ names: [String]) throws(RepositoryError) -> [(id: String, content: [UInt8])?] {
        var found: [(id: String, content: [UInt8])?] = []
        for start in stride(from: 0, to: names.count, by: 50) {
            let batch = names.dropFirst(start).prefix(50)
            let isAskable: (String) -> Bool = { $0.utf8.count < 2000 && !$0.utf8.contains { $0 < 0x20 } }
            try objects.send(batch.map { (isAskable($0) ? $0 : "") + "\n" }.joined())
            for _ in batch {
                let header = try objects.line().split(separator: " ")
                guard header.count == 3, header[0].allSatisfy(\.isHexDigit), let size = Int(header[2]) else {
                    found.append(nil)
                    continue
                }
                let content = try objects.bytes(size + 1).dropLast()
                found.append(size > Self.largestFile ? nil : (String(header[0]), Array(content)))
            }
        }
        return found
    }

    /// The one that was given with its symbols, or else its tag's. A version may also be a commit's own name.
    func commit(of release: CodeQuery.Version) throws(RepositoryError) -> String {
        let builds = release.build.map { ["\(release.version)+\($0)", "\(release.version)-\($0)"] } ?? []
        let tags = (builds + [release.version]).filter(Self.isPlainName).flatMap {
            ["refs/tags/\($0)", "refs/tags/v\($0)"]
        }
        let names = release.commit.map { [$0].filter(Self.isHash) } ?? tags + [release.version].filter(Self.isHash)
        if let found = try read(names.map { "\($0)^{commit}" }).compactMap(\.self).first { return found.id }

        let lack =
            release.commit.map {
                "The repository lacks \($0), the commit that was given with the symbols of \(release.name)."
            }
            ?? "The repository has no tag \(release.version) or v\(release.version)."
        let remedy =
            if isShallow {
                "It is a shallow clone: run git fetch --unshallow --tags."
            } else if release.commit == nil {
                "Fetch its tags, or give the commit with hangar symbols add --commit."
            } else {
                "Fetch it."
            }
        throw RepositoryError("\(lack) \(remedy)")
    }

    var isShallow: Bool {
        (try? start(["rev-parse", "--is-shallow-repository"]).output())?.starts(with: "true".utf8) == true
    }

    static func isHash(_ text: String) -> Bool { (7...64).contains(text.count) && text.allSatisfy(\.isHexDigit) }

    /// Whether git takes it for a name and nothing more. Other characters select a parent, a file or a range.
    private static func isPlainName(_ text: String) -> Bool {
        !text.contains("..") && !text.contains("@{") && !text.contains { "~^:?*[\\".contains($0) || $0.isWhitespace }
    }

    // MARK: Files

    func startListing(_ commit: String) throws(RepositoryError) -> GitProcess {
        try start(["ls-tree", "-r", "-z", "--full-tree", commit])
    }

    /// The plain files that have one of these names. Links and submodules are left out.
    static func paths(in listing: [UInt8], named names: Set<String>) -> [String] {
        let wanted = Set(names.map { Array($0.lowercased().utf8)[...] })
        return listing.split(separator: 0).compactMap { row in
            guard row.starts(with: "100".utf8), let tab = row.firstIndex(of: UInt8(ascii: "\t")) else { return nil }
            let name = row[((row.lastIndex(of: UInt8(ascii: "/")) ?? tab) + 1)...]
            let lowered =
                name.allSatisfy { $0 < 0x80 }
                ? name.map { (0x41...0x5a).contains($0) ? $0 | 0x20 : $0 }
                : Array(String(decoding: name, as: UTF8.self).lowercased().utf8)
            return wanted.contains(lowered[...]) ? String(decoding: row[(tab + 1)...], as: UTF8.self) : nil
        }
    }

    // MARK: History

    /// The commits that changed a file after one commit and up to another, through its renames.
    func startLog(of path: String, after good: String, upTo bad: String) throws(RepositoryError) -> GitProcess {
        try start(
            Self.logOptions + [
                "--follow", "--max-count=\(Self.mostChanges)", bad, "^\(good)", "--", ":(top,literal)\(path)",
            ])
    }

    /// The same for files that keep their names, on every branch.
    func changes(to paths: [String], after good: String, upTo bad: String) throws(RepositoryError) -> [Change] {
        let range = ["--full-history", "--max-count=\(Self.mostChanges)", bad, "^\(good)", "--"]
        return Self.changes(in: try start(Self.logOptions + range + paths.map { ":(top,literal)\($0)" }).output())
    }

    /// What one commit did to every file.
    func changes(in commit: String) throws(RepositoryError) -> [Change] {
        Self.changes(in: try start(Self.logOptions + ["--max-count=1", commit, "--"]).output())
    }

    /// Each of these overrides something that a user's configuration can change.
    private static let logOptions: [String] = [
        "log", "--no-merges", "--raw", "--root", "--no-abbrev", "-z", "--find-renames", "--no-color",
        "--no-show-signature",
        "--no-relative", "--encoding=UTF-8", "--format=%H%x00%P%x00%aN%x00%aI%x00%s",
    ]

    /// Newest first. A commit is five fields, and each file a row of modes and ids, and then one path, or two if it moved.
    static func changes(in log: [UInt8]) -> [Change] {
        var fields = log.split(separator: 0, omittingEmptySubsequences: false).map {
            String(decoding: $0, as: UTF8.self)
        }[...]
        var changes: [Change] = []
        while fields.count >= 5 {
            let header = Array(fields.prefix(5))
            fields = fields.dropFirst(5)
            while let row = fields.first?.drop(while: \.isNewline), row.hasPrefix(":") {
                let words = row.split(separator: " ").map(String.init)
                guard words.count == 5 else { return changes }
                let pathCount = words[4].hasPrefix("R") || words[4].hasPrefix("C") ? 2 : 1
                let ids = words[2...3].map { $0.allSatisfy { $0 == "0" } ? nil : $0 }
                changes.append(
                    Change(
                        commit: header[0], hasParent: !header[1].isEmpty, author: header[2], date: header[3],
                        subject: header[4],
                        before: ids[0], after: ids[1], path: fields.dropFirst(pathCount).first ?? "",
                        earlierPath: fields.dropFirst().first ?? ""))
                fields = fields.dropFirst(1 + pathCount)
            }
        }
        return changes
    }
}
