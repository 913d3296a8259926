import Foundation

/// Fails if the body is slower than its saved baseline, by more than the tolerance and that baseline's own noise.
///
/// Its CPU time is scaled by a reference work's, so that a busy machine neither fails it nor hides a slowdown. Where the
/// machine is not at the pace of the baseline, it runs the body for up to 2 s more in each round to meet that. It passes as soon
/// as the median of `runs` runs is quick enough, and tries three times before it fails. Baselines are kept in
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
    guard let saved else {
        let baseline = try Baseline(runs: runs) { try Timing(of: body) }
        do {
            try file.write(baseline)
            if !isSaving {
                caller.fail("There was no baseline, so one was saved as \(file.url.path). Run the test again.")
            }
        } catch {
            caller.fail("The baseline \(file.url.path) cannot be saved. \(error)")
        }
        return
    }
    guard let best = try saved.excess(tolerance: tolerance, runs: runs, timing: { try Timing(of: body) }) else {
        return
    }
    caller.fail(
        "\(name) took \(best.inMilliseconds) in the median of its best round. Its baseline is \(saved.median.inMilliseconds), "
            + "which allows \(saved.limit(tolerance: tolerance).inMilliseconds).")
}
