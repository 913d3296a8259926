import CHangarSystem
import Foundation

/// Fails if the body is slower than its saved baseline, by more than the tolerance and that baseline's own noise.
///
/// It passes as soon as one run is quick enough, and tries three times `runs` before it fails. Baselines are kept in
/// `Baselines/` beside the test's file unless `directory` is given, one for each name and kind of machine and build.
/// `HANGAR_MACHINE` names the kind of machine. Where there is none yet, it saves one and fails, so that a missing baseline
/// never passes. `HANGAR_BASELINES=save` replaces them.
public func expectNoSlower(
    thanBaseline name: String, tolerance: Double = 0.1, runs: Int = 10, directory: URL? = nil,
    fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line, _ body: () throws -> Void
) rethrows {
    let caller = Caller(fileID: fileID, filePath: filePath, line: line)
    let folder =
        directory ?? URL(fileURLWithPath: "\(filePath)").deletingLastPathComponent().appending(path: "Baselines")
    let file = BaselineFile(name, in: folder)
    let isSaving = ProcessInfo.processInfo.environment["HANGAR_BASELINES"] == "save"
    let saved: Baseline?
    do {
        saved = isSaving ? nil : try file.read()
    } catch {
        return caller.fail("The baseline \(file.url.path) cannot be read. Remove it to save a new one. \(error)")
    }
    let limit = saved?.limit(tolerance: tolerance)
    var times: [Double] = []
    // The first run fills caches, and is left out of a baseline.
    for _ in 0...max(runs, 1) * (saved == nil ? 1 : 3) where times.last ?? .infinity > limit ?? -1 {
        let before = timeStarved()
        let seconds = try SuspendingClock().measure(body) / .seconds(1)
        times.append(max(seconds - (timeStarved() - before), 0))
    }
    guard let saved, let limit, let best = times.min() else {
        do {
            try file.write(Baseline(Array(times.dropFirst())))
            if !isSaving {
                caller.fail("There was no baseline, so one was saved as \(file.url.path). Run the test again.")
            }
        } catch {
            caller.fail("The baseline \(file.url.path) cannot be saved. \(error)")
        }
        return
    }
    guard best > limit else { return }
    caller.fail(
        "\(name) took \(best.inMilliseconds) at best in \(times.count) runs. Its baseline is \(saved.median.inMilliseconds), "
            + "which allows \(limit.inMilliseconds).")
}

/// How long this thread has waited for a CPU, which says nothing about the code. Darwin does not count it.
private func timeStarved() -> Double {
    var times = HangarThreadTimes()
    return hangar_thread_times(hangar_thread_current(), &times) ? times.starved : 0
}

private struct BaselineFile {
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
