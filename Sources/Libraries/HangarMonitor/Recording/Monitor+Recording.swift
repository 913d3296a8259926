import HangarPlatform

extension Monitor {
    /// A recording that is under way. It runs until `finish()`, its monitor's `stop()` or the program's exit, whether or
    /// not it is kept.
    ///
    /// ```swift
    /// let recording = try Monitor.start(directory: "reports").record(to: "run.hangar")
    /// model.reload()
    /// try recording.finish()
    /// ```
    public final class Recording: Sendable {
        private let session: RecordingSession?

        fileprivate init(_ session: RecordingSession?) {
            self.session = session
        }

        /// Writes the rest and closes the file. It throws if some of the recording could not be written, or not within
        /// 10 s; what was written can still be read.
        public func finish() throws { try session?.finish(by: .now() + 10) }
    }

    /// Records samples, thread states, system calls, hangs, frames, signposts and updates for `hangar trace`, replacing
    /// the file. `HANGAR_RECORD=file` in the environment does the same from the monitor's start.
    ///
    /// It throws if the file cannot be written, no thread can be started, the process is being recorded already, or the
    /// monitor has been stopped. A monitor that is turned off records nothing.
    @discardableResult
    public func record(to file: URL) throws -> Recording { try record(to: file.path) }

    /// Records to the file at a path.
    @discardableResult
    public func record(to path: String) throws -> Recording { Recording(try session?.record(to: path)) }
}
