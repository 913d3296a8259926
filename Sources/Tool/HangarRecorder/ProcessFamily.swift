#if os(Linux)
    import Foundation
    import HangarModel

    /// A process and its descendants.
    final class ProcessFamily {
        /// A container may not show new ids as they are given out, so all processes are listed at least this often.
        private static let longestTimeBetweenListings: Nanoseconds = 500_000_000

        /// Why a process could not be followed, by its id.
        private(set) var refusals: [pid_t: String] = [:]

        private let writer: RecordingWriter
        private var processes: [pid_t: WatchedProcess] = [:]
        /// Every process that has been listed, of the family or not.
        private var seen: Set<pid_t> = [getpid()]
        private var lastListing: (time: Nanoseconds, newestID: Substring?) = (0, nil)

        init(of root: pid_t, writer: RecordingWriter) {
            self.writer = writer
            processes[root] = WatchedProcess(root, writer: writer)
            seen.insert(root)
        }

        var isEmpty: Bool { processes.isEmpty }

        var awaitsStops: Bool { processes.values.contains { $0.threads.values.contains(where: \.isInterrupted) } }

        func look(during span: Span) {
            findChildren(at: span.end)
            for var process in processes.values {
                if process.isReplaced {
                    process.finish()
                    guard let successor = WatchedProcess(process.id, writer: writer) else { continue }
                    process = successor
                    processes[process.id] = successor
                }
                if process.look(during: span) { refusals[process.id] = AttachRules(for: process.id).reason }
                guard process.threads.isEmpty || refusals[process.id] != nil else { continue }
                process.finish()
                processes[process.id] = nil
            }
        }

        /// A thread is let go even if it is no longer followed, as after its process's `exec`.
        func hasStopped(_ id: pid_t, status: Int32) {
            if let thread = thread(id) {
                thread.hasStopped(status: status)
            } else {
                WatchedThread.release(id, status: status, mayBeInCall: true, writer: writer)
            }
        }

        func hasExited(_ id: pid_t) {
            thread(id)?.hasExited()
        }

        func finish() {
            for process in processes.values { process.finish() }
            processes = [:]
        }

        private func thread(_ id: pid_t) -> WatchedThread? {
            processes.values.lazy.compactMap { $0.threads[id] }.first
        }

        private func findChildren(at time: Nanoseconds) {
            let newest = ProcFiles.newestID
            let isDue = time - lastListing.time > Self.longestTimeBetweenListings
            guard isDue || newest != lastListing.newestID else { return }
            lastListing = (time, newest)
            let all = ProcFiles.ids(in: "/proc")
            var parents: [pid_t: pid_t] = [:]
            for id in all.subtracting(seen) { parents[id] = ProcFiles.status(in: "/proc/\(id)")?.parent }
            seen = all
            while let child = parents.first(where: { processes[$0.value] != nil })?.key {
                parents[child] = nil
                processes[child] = WatchedProcess(child, writer: writer)
            }
        }
    }
#endif
