import Foundation

/// What the uploaders of one folder have in common: whose turn it is, the schedule, and the install id.
struct SharedState {
    let folder: String

    private var path: String { "\(folder)/.hangar-runs" }
    private var installIDFile: URL { URL(fileURLWithPath: "\(path)/install-id") }
    private var scheduleFile: URL { URL(fileURLWithPath: "\(path)/upload-schedule") }

    /// Runs the body unless another uploader is at work. Where no lock is to be had it runs too: a resend counts once.
    func withLockIfFree(_ body: () -> Void) {
        mkdir(path, 0o700)
        // iOS kills an app that is suspended while it holds a lock in a shared container.
        #if os(Linux) || os(macOS)
            // The directory itself, since the monitor clears away any `.lock` file in it as an ended run's.
            let directory: Int32 = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
            guard directory >= 0 else { return body() }
            defer { close(directory) }
            guard flock(directory, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK else { return }
            // Closing alone would leave the lock with any child that was forked meanwhile.
            defer { _ = flock(directory, LOCK_UN) }
        #endif
        body()
    }

    func schedule() -> Schedule {
        (try? JSONDecoder().decode(Schedule.self, from: Data(contentsOf: scheduleFile))) ?? Schedule()
    }

    func save(_ schedule: Schedule) -> Bool {
        (try? JSONEncoder().encode(schedule).write(to: scheduleFile, options: .atomic)) != nil
    }

    /// Nil if it cannot be kept, since a new id at each pass would make one install look like many.
    func installID() -> UUID? {
        let text = (try? String(contentsOf: installIDFile, encoding: .utf8)) ?? ""
        if let id = UUID(uuidString: text.trimmingCharacters(in: .whitespacesAndNewlines)) { return id }
        let id = UUID()
        return (try? Data(id.uuidString.utf8).write(to: installIDFile, options: .atomic)) == nil ? nil : id
    }

    func removeInstallID() { unlink(installIDFile.path) }
}
