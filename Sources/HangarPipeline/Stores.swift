import HangarFormats
import HangarStore

extension Upgrade {
    /// Reads a store's originals as any file is read.
    package static func rereading(say: @escaping (String) -> Void = { _ in }) -> Upgrade {
        Upgrade(reader: ReportReader().reports(inOriginal:), say: say)
    }
}

extension SQLiteStore {
    /// Upgrades a store of an older format, and says nothing of it.
    package convenience init(folder: String, creates: Bool) throws {
        try self.init(folder: folder, creates: creates, upgrade: .rereading())
    }
}

extension ClickHouseStore {
    /// Upgrades a store of an older format, and says nothing of it.
    package convenience init(_ address: ClickHouseAddress, creates: Bool, cacheFolder: String) throws {
        try self.init(address, creates: creates, cacheFolder: cacheFolder, upgrade: .rereading())
    }
}
