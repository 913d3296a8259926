import HangarPlatform

/// The folder of reports, which several processes may share. A file appears whole or not at all.
struct ReportFolder {
    struct Failure: Error, CustomStringConvertible {
        let description: String

        init(_ action: String, _ path: String, code: Int32 = errno) {
            description = "Hangar cannot \(action) \(path): \(String(cString: strerror(code)))"
        }
    }

    /// The files that each run keeps in `runs`, in the order in which an ended run's are removed.
    enum RunFile: String, CaseIterable {
        case state, draft, crash, lock
    }

    static let ongoingSuffix: String = ".ongoing.json"

    let path: String

    /// What runs keep about themselves, and files that are being written. Readers pass it over.
    let runs: String

    init(path: String, host: Host = .current, home: String = environmentVariable("HOME") ?? "") {
        self.path = path
        // iOS kills an app that is suspended while it holds a lock in an app group's folder, so the locks go elsewhere.
        let group = path.split(separator: "/").drop { $0 != "AppGroup" }.dropFirst()
        let isShared = host.suspendsApps && !group.isEmpty
        runs = isShared ? "\(home)/Library/.hangar-runs-\(group.joined(separator: "-"))" : "\(path)/.hangar-runs"
    }

    func reportPath(id: String, isOngoing: Bool = false) -> String {
        "\(path)/hangar-\(id)\(isOngoing ? Self.ongoingSuffix : ".json")"
    }

    func runPath(_ file: RunFile, of run: String) -> String { "\(runs)/\(run).\(file.rawValue)" }

    /// Reports can hold labels, paths and messages, so a folder that is made here is for its owner alone.
    func create() throws {
        let parent = URL(fileURLWithPath: path).standardizedFileURL.deletingLastPathComponent()
        try? FileManager.default.createDirectory(at: parent, withIntermediateDirectories: true)
        for folder in [path, runs] {
            let isNew = mkdir(folder, 0o700) == 0
            guard isNew || errno == EEXIST else { throw Failure("make", folder) }
            if isNew || folder == runs { Self.keepOutOfBackups(folder) }
        }
    }

    /// Restored on another phone, a run's files would be taken for a kill there. Untried.
    private static func keepOutOfBackups(_ folder: String) {
        #if canImport(Darwin)
            var url = URL(fileURLWithPath: folder)
            var values = URLResourceValues()
            values.isExcludedFromBackup = true
            try? url.setResourceValues(values)
        #endif
    }

    /// `run` names the draft, so that one left by a kill is cleared away with that run's other files.
    func write(_ data: Data, to target: String, run: String) throws {
        let draft = runPath(.draft, of: run)
        // Not `Data.write`, which waits for the disk. What is written survives the process, if not always the machine.
        let file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o644)
        guard file >= 0 else { throw Failure("write to", path) }
        defer { close(file) }
        guard Self.write(data, to: file), rename(draft, target) == 0 else {
            let failure = Failure("write to", path)
            unlink(draft)
            throw failure
        }
    }

    /// On failure, `errno` says why.
    static func write(_ data: Data, to file: Int32) -> Bool {
        // Past `ulimit -f`, a write would raise a signal that ends the program. This check covers an empty file. A
        // recording grows, but the thread that writes it takes no signals.
        guard data.count <= ResourceLimit.fileSize.soft ?? .max else {
            errno = EFBIG
            return false
        }
        return data.withUnsafeBytes { writeAll($0, to: file) }
    }

    func read<Value: Decodable>(_ type: Value.Type, at file: String) -> Value? {
        FileManager.default.contents(atPath: file).flatMap { try? JSONDecoder().decode(type, from: $0) }
    }

    func names(in folder: String) -> [String] { (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? [] }
}

private func writeAll(_ bytes: UnsafeRawBufferPointer, to file: Int32) -> Bool {
    var done = 0
    while let start = bytes.baseAddress, done < bytes.count {
        let count = write(file, start + done, bytes.count - done)
        guard count > 0 || errno == EINTR else { return false }
        done += max(count, 0)
    }
    return true
}
