#if os(Linux)
    import CRecorder
    import Foundation
    import HangarModel

    package struct RecorderError: Error, CustomStringConvertible {
        package let description: String
    }

    /// Records a command or a running process. It must run on the process's only thread: it takes the signals itself.
    package final class Recorder {
        package enum Target {
            case command([String])
            case process(pid_t)
        }

        package struct Outcome {
            package let seconds: Double
            /// Each is a sentence.
            package var warnings: [String] = []
            /// Why the recording is of no use.
            package var failure: String?
        }

        /// These end the recording.
        private static let endingSignals: [Int32] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT]
        /// All but `SIGCHLD` are passed on to a command, unless its terminal sent them to it too.
        private static let takenSignals: [Int32] = endingSignals + [SIGUSR1, SIGUSR2, SIGCHLD]
        /// A longer pause between looks, as after Ctrl-Z, is left out of the recording.
        private static let longestGap: Nanoseconds = 1_000_000_000
        private static let timeBetweenWrites: Nanoseconds = 250_000_000
        private static let timeForLastStops: Nanoseconds = 1_000_000_000

        private let root: pid_t
        private let isOwnChild: Bool
        private let looksPerSecond: Int
        private let signals: UInt64
        private let start: ContinuousClock.Instant
        private let writer: RecordingWriter
        private let family: ProcessFamily
        private var isAskedToEnd: Bool = false
        /// The command's, as `waitpid` gave it.
        private var exitStatus: Int32?

        /// Starts the command. What `path` had is kept unless there is something to record.
        package init(_ target: Target, to path: String, looksPerSecond: Int) throws(RecorderError) {
            try Self.check(target)
            let existed = access(path, F_OK) == 0
            let file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0o666)
            guard file >= 0 else {
                throw RecorderError(description: "cannot write to \(path): \(String(cString: strerror(errno))).")
            }
            var usualMask = sigset_t()
            signals = Self.takeSignals(keeping: &usualMask)
            switch target {
            case .process(let id): (root, isOwnChild) = (id, false)
            case .command(let words):
                do { (root, isOwnChild) = (try Self.spawn(words, mask: &usualMask), true) } catch {
                    if !existed { unlink(path) }
                    throw error
                }
            }
            // Only now, since the command would inherit all of these.
            for number in [SIGPIPE, SIGXFSZ] { signal(number, SIG_IGN) }
            Self.allowManyFiles()
            hangar_recorder_be_punctual()
            ftruncate(file, 0)
            self.looksPerSecond = looksPerSecond
            start = .now
            writer = RecordingWriter(
                to: FileHandle(fileDescriptor: file, closeOnDealloc: true), process: root,
                looksPerSecond: looksPerSecond)
            family = ProcessFamily(of: root, writer: writer)
        }

        /// Returns when the target ends, the time is up, or a signal asks for that.
        package func record(for limit: Nanoseconds?, symbols: [String]) -> Outcome {
            let period = 1_000_000_000 / Nanoseconds(looksPerSecond)
            var reached: Nanoseconds = 0
            var written: Nanoseconds = 0
            while !family.isEmpty, reached < limit ?? .max, writer.failure == nil {
                // A look falls anywhere in its period, so that work with a rhythm of its own is neither favoured nor missed.
                let due = reached + Nanoseconds.random(in: 0..<period)
                serve(until: due) { isOver }
                guard !isOver else { break }
                let end = (now / period + 1) * period
                let wasPaused = end - reached > Self.longestGap + period
                family.look(during: Span(from: wasPaused ? end - period : reached, to: end))
                reached = end
                guard reached - written >= Self.timeBetweenWrites else { continue }
                writer.mark(reached)
                written = reached
            }
            serve(until: now + Self.timeForLastStops) { !family.awaitsStops && !awaitsExitStatus }
            family.finish()
            if let exitStatus, !isAskedToEnd { writer.exit(status: exitStatus) }
            writer.mark(reached, isEnd: true)
            return outcome(seconds: reached.seconds, symbols: symbols)
        }

        /// Waits for the command, and gives its status as `waitpid` does. Nil for a process that was attached to.
        package func waitForCommand() -> Int32? {
            serve(until: .max) { !isOwnChild || exitStatus != nil }
            return exitStatus
        }

        private var isOver: Bool { isAskedToEnd || exitStatus != nil }

        /// A look may find the command gone before its status has come.
        private var awaitsExitStatus: Bool { isOwnChild && family.isEmpty && exitStatus == nil }

        private var now: Nanoseconds {
            let (seconds, attoseconds) = (ContinuousClock.now - start).components
            return seconds * 1_000_000_000 + attoseconds / 1_000_000_000
        }

        /// Takes the stacks of threads as they stop, and passes on signals.
        private func serve(until deadline: Nanoseconds, isDone: () -> Bool) {
            while !isDone() {
                let left = deadline - now
                var isFromProcess = false
                let number = hangar_recorder_wait_for_signal(
                    signals, min(max(left, 0), Self.longestGap), &isFromProcess)
                if number == SIGCHLD {
                    collectStatuses()
                } else if number != 0 {
                    if isOwnChild, isFromProcess, exitStatus == nil { kill(root, number) }
                    if Self.endingSignals.contains(number) { isAskedToEnd = true }
                }
                if left <= 0 || number == 0 && now >= deadline { return }
            }
        }

        private func collectStatuses() {
            // This is `__WALL`, with which `waitpid` also reports threads.
            let everyKindOfChild: Int32 = 0x4000_0000
            var status: Int32 = 0
            while case let id = waitpid(-1, &status, WNOHANG | everyKindOfChild), id > 0 {
                let isStopped = status & 0xff == 0x7f
                if isStopped {
                    family.hasStopped(id, status: status)
                } else {
                    family.hasExited(id)
                    if id == root, isOwnChild { exitStatus = status }
                }
            }
        }

        private func outcome(seconds: Double, symbols: [String]) -> Outcome {
            var outcome = Outcome(seconds: seconds)
            do {
                outcome.warnings = try writer.addNames(alsoFrom: symbols).map {
                    "\($0) has no names. Pass its unstripped binary or debug file to hangar trace with --symbols."
                }
            } catch {
                outcome.warnings = ["the recording has no names, because \(error)"]
            }
            if let doubt = writer.cpuTime.doubt { outcome.warnings.append(doubt) }
            if writer.shortTransfers > 0 {
                outcome.warnings.append(
                    "a look cut short a long read or write that could not be resumed (\(writer.shortTransfers) at most). "
                        + "If the program ignores the count that such a call returns, it has lost data.")
            }
            for (id, reason) in family.refusals.sorted(by: { $0.key < $1.key }) {
                let sentence = "cannot attach to process \(id): \(reason)"
                if id == root { outcome.failure = sentence } else { outcome.warnings.append(sentence) }
            }
            if let code = writer.failure {
                outcome.failure = "cannot write the recording: \(String(cString: strerror(code)))."
            }
            return outcome
        }
    }

    // MARK: Starting

    extension Recorder {
        private static func check(_ target: Target) throws(RecorderError) {
            guard case .process(let id) = target else {
                if let reason = AttachRules(for: nil).prohibition {
                    throw RecorderError(description: "cannot record: \(reason)")
                }
                return
            }
            guard let process = ProcFiles.number("Tgid", ofProcess: id), id != getpid() else {
                throw RecorderError(description: "there is no process \(id).")
            }
            guard process == id else {
                throw RecorderError(description: "\(id) is a thread of process \(process). Record that.")
            }
            // Reading this file takes the same right as attaching, and disturbs nothing.
            let rules = AttachRules(for: id)
            guard ProcFiles.text("/proc/\(id)/syscall") != nil, rules.tracer == 0 else {
                throw RecorderError(description: "cannot attach to process \(id): \(rules.reason)")
            }
        }

        /// Blocks them, so that they wait to be taken. Returns a bit for each.
        private static func takeSignals(keeping usualMask: inout sigset_t) -> UInt64 {
            signal(SIGCHLD, SIG_DFL)
            // `nohup` starts a process with this one ignored, and so it must stay.
            let onHangUp = signal(SIGHUP, SIG_IGN)
            signal(SIGHUP, onHangUp)
            let ignoresHangUp = onHangUp != nil
            let numbers = takenSignals.filter { $0 != SIGHUP || !ignoresHangUp }
            var set = sigset_t()
            sigemptyset(&set)
            for number in numbers { sigaddset(&set, number) }
            pthread_sigmask(SIG_BLOCK, &set, &usualMask)
            return numbers.reduce(0) { $0 | 1 << UInt64($1) }
        }

        private static func spawn(_ words: [String], mask: inout sigset_t) throws(RecorderError) -> pid_t {
            var attributes = posix_spawnattr_t()
            posix_spawnattr_init(&attributes)
            defer { posix_spawnattr_destroy(&attributes) }
            posix_spawnattr_setsigmask(&attributes, &mask)
            posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
            // The command's words are the last of Hangar's own, which need not be UTF-8.
            let arguments = CommandLine.unsafeArgv + (Int(CommandLine.argc) - words.count)
            var child: pid_t = 0
            let error =
                arguments.pointee.map { posix_spawnp(&child, $0, nil, &attributes, arguments, environ) } ?? EINVAL
            guard error == 0 else {
                throw RecorderError(description: "cannot run \(words[0]): \(String(cString: strerror(error))).")
            }
            return child
        }

        /// It keeps a file open for each thread.
        private static func allowManyFiles() {
            var limit = rlimit()
            let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
            guard getrlimit(resource, &limit) == 0 else { return }
            limit.rlim_cur = limit.rlim_max
            setrlimit(resource, &limit)
        }
    }
#endif
