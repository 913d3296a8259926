import HangarPlatform

/// Keeps a folder's reports within a size, without listing them all at every write.
struct SizeCap {
    private let folder: ReportFolder
    private let limit: Int
    /// What may be written before the next listing.
    private var allowance: Int = 0

    init(_ folder: ReportFolder, limit: Int) {
        self.folder = folder
        self.limit = max(limit, 0)
    }

    mutating func noteWritten(_ bytes: Int) {
        allowance -= bytes
        if allowance < 0 { trim() }
    }

    /// Past the limit, removes the oldest reports until a tenth of it is free.
    mutating func trim() {
        let files: [(date: Double, size: Int, name: String)] = folder.names(in: folder.path).compactMap { name in
            var status = stat()
            guard Self.isReport(name), lstat("\(folder.path)/\(name)", &status) == 0 else { return nil }
            #if canImport(Darwin)
                let date: timespec = status.st_mtimespec
            #else
                let date: timespec = status.st_mtim
            #endif
            return (Double(date.tv_sec) + Double(date.tv_nsec) / 1e9, Int(status.st_size), name)
        }
        var total: Int = files.reduce(0) { $0 + $1.size }
        if total > limit {
            // The newest stays if it fits at all.
            for (index, file) in files.sorted(by: { $0.date < $1.date }).enumerated()
            where total > (index < files.count - 1 ? limit - limit / 10 : limit) {
                unlink("\(folder.path)/\(file.name)")
                total -= file.size
            }
        }
        // Other processes write too, so even a folder with room is looked at again before long.
        allowance = min(limit - total, limit / 20)
    }

    /// Only the monitor's own naming, so that a user's `hangar-report.json` is safe.
    private static func isReport(_ name: String) -> Bool {
        name.hasSuffix(".json")
            && ["hangar-", "metrickit-"].contains {
                name.hasPrefix($0) && UUID(uuidString: String(name.dropFirst($0.count).prefix(36))) != nil
            }
    }
}
