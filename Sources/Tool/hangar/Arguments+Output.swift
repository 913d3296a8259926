import Foundation
import HangarFiles
import HangarPipeline
import HangarStore

extension Arguments {
    /// The path after `-o`. Throws if writing there would destroy an input, a report or a part of a store.
    func outputPath() throws(Failure) -> String? {
        guard let path = self[.output].last, path != "-" else { return nil }
        try checkOverwriting(path)
        return path
    }

    /// `isExpendable` is asked about a file that would otherwise be protected for what it holds.
    func checkOverwriting(_ path: String, unless isExpendable: (String) -> Bool = { _ in false }) throws(Failure) {
        let target = Destination.followingLinks(path)
        if Self.isPartOfStore(target) { throw Failure("\(path) is a file of a store, and -o would overwrite it.") }
        guard let file = FileIdentity(target), file.isRegular else { return }

        let inputs = (operands + self[.symbols] + parameters()["against"]).map { $0 == "-" ? "/dev/stdin" : $0 }
        if inputs.contains(where: { FileIdentity($0) == file }) {
            throw Failure("\(path) is an input, and -o would overwrite it.")
        }
        let isAmongInputs = inputs.contains { target.hasPrefix(Destination.followingLinks($0) + "/") }
        if !isExpendable(target), Irreplaceables.includeFile(at: target, countsDamage: isAmongInputs) {
            let role = isAmongInputs ? "is an input" : "holds reports or symbols"
            throw Failure("\(path) \(role), and -o would overwrite it.")
        }
    }

    private static func isPartOfStore(_ path: String) -> Bool {
        let url = URL(fileURLWithPath: path)
        let database = StoreFolder.databaseName
        if url.lastPathComponent == database || url.lastPathComponent.hasPrefix(database + "-") { return true }
        let names = url.pathComponents
        return names.indices.contains { index in
            let folder = names[..<index].joined(separator: "/")
            return [SQLiteStore.tokensName, "symbols"].contains(names[index])
                && FileManager.default.fileExists(atPath: "\(folder)/\(database)")
        }
    }
}

/// The same for every path that leads to one file.
private struct FileIdentity: Equatable {
    let device: dev_t
    let inode: ino_t
    let isRegular: Bool

    init?(_ path: String) {
        var status = stat()
        guard stat(path, &status) == 0 else { return nil }
        device = status.st_dev
        inode = status.st_ino
        isRegular = status.st_mode & S_IFMT == S_IFREG
    }
}
