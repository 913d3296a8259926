import Foundation

/// Where the baseline of one name is kept for this kind of machine and build.
struct BaselineFile {
    let url: URL

    init(_ name: String, in folder: URL) {
        #if DEBUG
            let build: String = "debug"
        #else
            let build: String = "release"
        #endif
        var system = utsname()
        uname(&system)
        let kind = [system.sysname, system.machine].map { field in
            withUnsafeBytes(of: field) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
        }
        let machine =
            ProcessInfo.processInfo.environment["HANGAR_MACHINE"]
            ?? (kind + ["\(ProcessInfo.processInfo.processorCount)"]).joined(separator: "-")
        let title = "\(name).\(machine).\(build).json"
        let allowed = CharacterSet.alphanumerics.union(CharacterSet(charactersIn: " .-_"))
        url = folder.appendingPathComponent(title.addingPercentEncoding(withAllowedCharacters: allowed) ?? title)
    }

    func read() throws -> Baseline? {
        guard FileManager.default.fileExists(atPath: url.path) else { return nil }
        return try JSONDecoder().decode(Baseline.self, from: Data(contentsOf: url))
    }

    func write(_ baseline: Baseline) throws {
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try JSONEncoder().encode(baseline).write(to: url, options: .atomic)
    }
}
