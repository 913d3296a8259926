#if os(Linux)
    import Foundation
    import HangarModel

    /// Follows the threads of one program in one process.
    final class WatchedProcess {
        private static let longestTimeBetweenListings: Nanoseconds = 500_000_000

        let id: pid_t
        private(set) var threads: [pid_t: WatchedThread] = [:]

        private let program: String?
        private let number: Int
        private let writer: RecordingWriter
        private let unwinder: Unwinder
        private var clock: clockid_t = 0
        /// The process's CPU time less that of the threads that are known. While it stays the same, no other thread has run.
        private var unexplainedTime: Nanoseconds?
        private var lastListing: Nanoseconds = 0
        private var endedThreads: Set<pid_t> = []

        init?(_ id: pid_t, writer: RecordingWriter) {
            guard let status = ProcFiles.status(in: "/proc/\(id)"), let unwinder = Unwinder(of: id, writer: writer),
                clock_getcpuclockid(id, &clock) == 0
            else { return nil }
            self.id = id
            self.writer = writer
            self.unwinder = unwinder
            program = Self.program(of: id)
            number = writer.process(id, named: program?.split(separator: "/").last.map(String.init) ?? status.name)
        }

        /// Whether an `exec` has put another program in its place.
        var isReplaced: Bool { Self.program(of: id).map { $0 != program } ?? false }

        /// Returns whether the kernel refused to stop a thread.
        func look(during span: Span) -> Bool {
            // A stop changes the times, so all are read first.
            for thread in threads.values where !thread.isDormant(at: span.end) { thread.readTimes() }
            let isDue = span.end - lastListing > Self.longestTimeBetweenListings
            if isDue || !isExplained {
                for thread in threads.values where thread.isDormant(at: span.end) { thread.readTimes() }
                if isDue || !isExplained { listThreads(at: span.end) }
            }
            var isRefused = false
            for thread in threads.values {
                if thread.look(during: span) == EPERM, ProcFiles.status(in: "/proc/\(thread.id)")?.hasEnded == false {
                    isRefused = true
                }
                guard thread.hasEnded else { continue }
                thread.finish()
                threads[thread.id] = nil
                endedThreads.insert(thread.id)
            }
            // The last thread that was known may have left new ones behind.
            if threads.isEmpty { listThreads(at: span.end) }
            return isRefused
        }

        func finish() {
            for thread in threads.values { thread.finish() }
        }

        private static func program(of id: pid_t) -> String? {
            ProcFiles.link("/proc/\(id)/exe").map(ProcFiles.withoutDeletedMark)
        }

        /// Whether the threads' times, as last read, account for all the running since the last listing.
        private var isExplained: Bool { unexplainedTime != nil && currentUnexplainedTime == unexplainedTime }

        private var currentUnexplainedTime: Nanoseconds? {
            var time = timespec()
            guard clock_gettime(clock, &time) == 0 else { return nil }
            return threads.values.reduce(Nanoseconds(time.tv_sec) * 1_000_000_000 + Nanoseconds(time.tv_nsec)) {
                $0 - $1.times.running
            }
        }

        private func listThreads(at time: Nanoseconds) {
            let ids = ProcFiles.ids(in: "/proc/\(id)/task")
            // A process's first thread stays listed after it has ended.
            endedThreads.formIntersection(ids)
            for thread in ids.subtracting(threads.keys).subtracting(endedThreads).sorted() {
                threads[thread] = WatchedThread(thread, of: id, numbered: number, writer: writer, unwinder: unwinder)
                threads[thread]?.readTimes()
            }
            unexplainedTime = currentUnexplainedTime
            lastListing = time
        }
    }
#endif
