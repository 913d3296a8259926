import Foundation
import HangarModel
import HangarStore

/// Copies a store of either kind into a folder that opens as a store, while others go on writing to it.
package struct Backup {
    package struct FolderNotEmpty: Error, CustomStringConvertible {
        package let description: String
    }

    /// The copy is made in here, and its database is moved out last. So a backup that was cut off is no store at all.
    private static let workName: String = "incomplete"

    package let payloads: Int
    package let symbolFiles: Int

    package init(of source: any Store, to folder: String, with rereader: Rereader) throws {
        let files = FileManager.default
        let present = (try? files.contentsOfDirectory(atPath: folder)) ?? []
        guard present.allSatisfy([Self.workName, "lost+found"].contains) else {
            throw FolderNotEmpty(
                description: "\(folder) is not empty, and a backup never writes over anything. Name a new folder.")
        }
        let work = "\(folder)/\(Self.workName)"
        try? files.removeItem(atPath: work)
        try files.createPrivateFolder(at: folder)
        defer { try? files.removeItem(atPath: work) }

        (payloads, symbolFiles) = try Self.copy(source, to: work, with: rereader)
        let names = try files.contentsOfDirectory(atPath: work).filter { $0 != StoreFolder.databaseName }
        for name in names + [StoreFolder.databaseName] {
            try files.moveItem(atPath: "\(work)/\(name)", toPath: "\(folder)/\(name)")
        }
        try StoreFolder.flushList(of: folder)
    }

    private static func copy(_ source: any Store, to path: String, with rereader: Rereader) throws -> (
        payloads: Int, symbolFiles: Int
    ) {
        let folder = source as? SQLiteStore
        try folder?.copyDatabase(to: path)
        let copy = try SQLiteStore(folder: path, .creating, upgrade: nil)
        if folder == nil {
            _ = try Migration(from: source, to: copy, with: rereader)
            try copy.settle()
        } else {
            try Migration.copySymbolsAndTokens(from: source, to: copy, damaged: rereader.passOver)
        }
        _ = try copy.checkpoint()
        return (try copy.readFacts { try $0.census().payloads }, try copy.symbolFiles().count)
    }
}
