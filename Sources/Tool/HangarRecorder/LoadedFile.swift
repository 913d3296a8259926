#if os(Linux)
    import Foundation

    /// A program or library, held open, since a build or a deploy may replace it during the recording.
    final class LoadedFile {
        /// As the process knows it, which in a container is not as Hangar does.
        let path: String

        private let handle: FileHandle?
        private var copy: String?

        init(_ path: String, in process: pid_t) {
            self.path = path
            handle =
                path.hasPrefix("/")
                ? FileHandle(forReadingAtPath: "/proc/\(process)/root\(path)") ?? FileHandle(forReadingAtPath: path)
                : nil
        }

        /// Its own path if that still leads to it, and otherwise a temporary copy's.
        func readablePath() -> String? {
            var (held, named) = (stat(), stat())
            guard let handle, fstat(handle.fileDescriptor, &held) == 0 else { return nil }
            if stat(path, &named) == 0, (held.st_dev, held.st_ino) == (named.st_dev, named.st_ino) { return path }
            let temporary = FileManager.default.temporaryDirectory.appending(path: "hangar-loaded-\(UUID())").path
            guard
                FileManager.default.createFile(
                    atPath: temporary, contents: try? handle.readToEnd(), attributes: [.posixPermissions: 0o600])
            else { return nil }
            copy = temporary
            return temporary
        }

        func removeCopy() {
            if let path = copy.take() { unlink(path) }
        }
    }
#endif
