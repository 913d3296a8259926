import Foundation

/// The finished reports in the monitor's folder.
struct Outbox {
    struct Report {
        let name: String
        let date: Date
    }

    /// It still ends in `.json`, so that the monitor's size cap removes the file in its turn.
    static let refusedSuffix: String = ".refused.json"

    let path: String

    static func isSendable(_ name: String) -> Bool {
        ["hangar-", "metrickit-"].contains(where: name.hasPrefix) && name.hasSuffix(".json")
            && ![".ongoing.json", refusedSuffix].contains(where: name.hasSuffix)
    }

    func reports() -> [Report] {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
        return names.filter(Self.isSendable).compactMap { name in
            // A link could lead out of the folder, and a pipe would never end.
            guard let facts = try? FileManager.default.attributesOfItem(atPath: "\(path)/\(name)"),
                facts[.type] as? FileAttributeType == .typeRegular
            else { return nil }
            return Report(name: name, date: facts[.modificationDate] as? Date ?? .distantPast)
        }
    }

    func has(_ name: String) -> Bool { FileManager.default.fileExists(atPath: "\(path)/\(name)") }

    func contents(of name: String) -> Data? { FileManager.default.contents(atPath: "\(path)/\(name)") }

    /// Returns whether the name is gone, whoever removed it.
    func remove(_ name: String) -> Bool { unlink("\(path)/\(name)") == 0 || errno == ENOENT }

    /// Returns whether the name is gone, whoever removed it.
    func setAside(_ name: String) -> Bool {
        let target = "\(path)/\(name.dropLast(".json".count))\(Self.refusedSuffix)"
        return rename("\(path)/\(name)", target) == 0 || errno == ENOENT
    }
}
