import CHangarSystem
import HangarPlatform

/// A run holds a lock on a file of its own, which the kernel lets go however the run ends. A crash is written to it.
final class RunLock {
    /// Where the crashes of the monitors that are running would go. The newest gets a crash, so that it counts once.
    private static let held = Locked<[OpaquePointer?]>([])

    private let file: Int32
    private let path: String
    private let target: OpaquePointer?

    init(_ state: RunState, in folder: ReportFolder) throws {
        let run = state.id
        let origin = String(decoding: try JSONEncoder().encode(state.origin), as: UTF8.self)
        // It gets its name only once it is locked, or another process could take this run for one that has ended.
        let draft = folder.runPath(.draft, of: run)
        let path = folder.runPath(.lock, of: run)
        let file = open(draft, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0o644)
        guard file >= 0 else { throw ReportFolder.Failure("write to", folder.path) }
        // One byte sets a block aside, so that a crash can be written even once the disk is full.
        guard flock(file, LOCK_EX | LOCK_NB) == 0, ReportFolder.write(Data([10]), to: file), rename(draft, path) == 0
        else {
            let failure = ReportFolder.Failure("write to", folder.path)
            close(file)
            unlink(draft)
            throw failure
        }
        self.file = file
        self.path = path
        let target = hangar_crash_target_make(
            file, folder.runPath(.crash, of: run), folder.reportPath(id: state.exitID),
            #"{"hangarMonitor":1,"id":"\#(state.exitID)","origin":\#(origin)"#)
        self.target = target
        Self.held.with { targets in
            targets.append(target)
            hangar_crash_record_to(target)
        }
    }

    deinit {
        let target = target
        Self.held.with { targets in
            targets.removeAll { $0 == target }
            hangar_crash_record_to(targets.last ?? nil)
        }
        hangar_crash_target_free(target)
        close(file)
    }

    /// False once someone has moved or emptied the folder.
    var isInPlace: Bool { access(path, F_OK) == 0 }

    /// Runs the body with the file's text, if the run has ended and no other process is seeing to it.
    static func ifEnded(_ run: String, in folder: ReportFolder, _ body: (String) -> Void) {
        let path = folder.runPath(.lock, of: run)
        let file = open(path, O_RDONLY | O_CLOEXEC)
        guard file >= 0 else { return }
        defer { close(file) }
        guard flock(file, LOCK_EX | LOCK_NB) == 0 else { return }
        body(String(decoding: FileManager.default.contents(atPath: path) ?? Data(), as: UTF8.self))
    }
}
