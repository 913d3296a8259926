import Foundation

/// `hangar serve` on a free port of loopback, with a store of its own. Its figures come from Linux's /proc.
final class RunningCollector {
    static let token: String = "generated-upload-token"

    let store: String
    private(set) var port: UInt16 = 0
    private let process: pid_t
    private let hangar: String

    init(hangar: String, store place: String? = nil) throws {
        store = place ?? scratchPath()
        self.hangar = hangar
        let pipe = Pipe()
        let tokens = ["HANGAR_UPLOAD_TOKEN=\(Self.token)", "HANGAR_ADMIN_TOKEN=\(UUID())"]
        process = try Subprocess.spawn(
            ["env"] + tokens + [hangar, "serve", "--listen", "127.0.0.1:0", "--store", store, "--max-rate", "1000000"],
            output: pipe.fileHandleForWriting.fileDescriptor)
        try pipe.fileHandleForWriting.close()
        let line = String(decoding: pipe.fileHandleForReading.availableData, as: UTF8.self)
        guard let port = line.split(separator: ":").last.flatMap({ UInt16($0.dropLast()) }) else {
            throw ToolError("the collector did not start")
        }
        self.port = port
    }

    deinit {
        kill(process, SIGTERM)
        waitpid(process, nil, 0)
        try? FileManager.default.removeItem(atPath: store)
    }

    /// `VmRSS` for now, or `VmHWM` for the peak.
    func megabytes(_ field: String) throws -> Double {
        let line = try status("status").split(separator: "\n").first { $0.hasPrefix(field) }
        guard let size = line.flatMap({ Double($0.filter(\.isNumber)) }) else { throw ToolError("no \(field)") }
        return size * 1024 / 1_000_000
    }

    func cpuSeconds() throws -> Double {
        try status("stat").split(separator: " ")[13...14].compactMap { Double($0) }.reduce(0, +)
            / Double(sysconf(Int32(_SC_CLK_TCK)))
    }

    /// A run counts only if the store has every payload.
    func check(holds count: Int) throws {
        let run = try Subprocess([
            hangar, "prune", "--older-than", "1971-01-01", "--dry-run", "--store", store, "--format", "json",
        ])
        let kept = try run.json()["kept"] as? Int
        guard kept == count else { throw ToolError("the store has \(kept ?? 0) of \(count) distinct payloads") }
    }

    private func status(_ name: String) throws -> String {
        try String(contentsOfFile: "/proc/\(process)/\(name)", encoding: .utf8)
    }
}
