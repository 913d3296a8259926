#if os(Linux)
    import CRecorder
    import Foundation
    import HangarModel

    /// The scheduler's sums for one thread.
    struct ThreadTimes: Equatable {
        var running: Nanoseconds = 0
        var starved: Nanoseconds = 0
        /// How often it has been given a CPU. Zero where the sums could not be read.
        var turns: Int64 = 0

        var areKnown: Bool { turns > 0 }
    }

    /// Follows one thread. Each look stands for the span since the one before.
    final class WatchedThread {
        /// A stop and its release give a blocked thread this many turns on a CPU.
        private static let turnsOfStop: Int64 = 2
        /// A thread that has not run for this long is looked at only when its process's CPU time says that one has.
        private static let timeUntilDormant: Nanoseconds = 500_000_000
        /// A long state is written in pieces of this length, which is what a killed recorder loses.
        private static let longestRow: Nanoseconds = 1_000_000_000

        let id: pid_t
        private(set) var times = ThreadTimes()
        private(set) var hasEnded: Bool = false
        /// Whether it has been asked to stop, and has not yet done so.
        private(set) var isInterrupted: Bool = false

        private let folder: String
        private let timesFile: Int32
        private let number: Int
        private let writer: RecordingWriter
        private let unwinder: Unwinder
        private var name: String?
        private var timesAtLastLook: ThreadTimes?
        private var lastChange: Nanoseconds = 0
        private var ledger = StarvationLedger()
        /// The state that is not yet written, since the next look may prolong it.
        private var row: (span: Span, activity: Activity)?
        /// The looks at which it was runnable, whose stack will be that of its next stop.
        private var awaitingStack: [(span: Span, isStarved: Bool)] = []
        /// Where it is blocked, and the most turns that it can have had without having left that wait.
        private var blocked: (call: BlockedCall, lastTurn: Int64)?
        /// The call that its last stop came in, which `restart_syscall` then stands for.
        private var interruptedCall: Int?

        init(_ id: pid_t, of process: pid_t, numbered processNumber: Int, writer: RecordingWriter, unwinder: Unwinder) {
            self.id = id
            self.writer = writer
            self.unwinder = unwinder
            folder = "/proc/\(process)/task/\(id)"
            timesFile = open("\(folder)/schedstat", O_RDONLY | O_CLOEXEC)
            number = writer.thread(id, of: processNumber)
        }

        deinit { close(timesFile) }

        /// Without the scheduler's sums there is no telling, so such a thread is looked at every time.
        func isDormant(at time: Nanoseconds) -> Bool {
            blocked != nil && times.areKnown && time - lastChange > Self.timeUntilDormant
        }

        func readTimes() {
            var read = ThreadTimes()
            if hangar_recorder_times(timesFile, &read.running, &read.starved, &read.turns) {
                times = read
            } else {
                times.turns = 0
            }
        }

        /// Returns an errno if it could not be stopped.
        func look(during span: Span) -> Int32 {
            let before = timesAtLastLook
            if blocked != nil, times == before, times.areKnown, let activity = row?.activity {
                note(activity, during: span)
                return 0
            }
            timesAtLastLook = times
            lastChange = span.end
            if let before, times.areKnown {
                ledger.add(starved: times.starved - before.starved)
                writer.cpuTime.measured += times.running - before.running
            }
            // This is the moment of the look. A brief wait may end during the rest, so its stack is read first.
            let call = ProcFiles.text("\(folder)/syscall").flatMap(BlockedCall.init)
            let walk = call.map { unwinder.walk(id, from: $0.registers) }
            guard let status = ProcFiles.status(in: folder), !status.hasEnded else {
                hasEnded = true
                return 0
            }
            if status.name != name {
                name = status.name
                writer.name(thread: number, status.name)
            }
            if let call, let walk { return lookAtWait(call, walk: walk, state: status.state, during: span) }
            blocked = nil
            let isStarved = ledger.isStarved(for: span.duration, hadTurn: times != before || !times.areKnown)
            note(Activity(state: isStarved ? .starved : .running), during: span)
            awaitingStack.append((span, isStarved))
            return interrupt()
        }

        /// Takes its stack, and lets it go on.
        func hasStopped(status: Int32) {
            var registers = HangarRegisters()
            let addresses =
                hangar_recorder_registers(id, &registers) ? unwinder.walk(id, from: registers).addresses : []
            Self.release(id, status: status, mayBeInCall: registers.call >= 0, writer: writer)
            isInterrupted = false
            if registers.call >= 0, !BlockedCall.isResumption(registers.call) { interruptedCall = registers.call }
            let stack = unwinder.stack(of: addresses)
            writeSamples(stack: stack)
            if blocked?.call.isAt(registers) == true { row?.activity.stack = stack }
        }

        /// Lets any stopped thread go on, with the rest of a transfer that the stop cut short, or counts that as lost.
        static func release(_ id: pid_t, status: Int32, mayBeInCall: Bool, writer: RecordingWriter) {
            if mayBeInCall, !hangar_recorder_resume_transfer(id, status) { writer.shortTransfers += 1 }
            hangar_recorder_release(id, status)
        }

        /// It exited before the stop that was asked for, which will now never come.
        func hasExited() {
            isInterrupted = false
        }

        func finish() {
            writeSamples(stack: -1)
            writeRow()
        }

        private func lookAtWait(_ seen: BlockedCall, walk: Unwinder.Walk, state: Character, during span: Span) -> Int32
        {
            if let blocked, times.areKnown, times.turns <= blocked.lastTurn, seen.isAt(blocked.call.registers),
                seen.arguments == blocked.call.arguments, let activity = row?.activity
            {
                note(activity, during: span)
                return 0
            }
            var call = seen
            if BlockedCall.isResumption(seen.number) { call.number = interruptedCall ?? seen.number }
            var activity = state == "T" || state == "t" ? Activity(state: .blocked, call: "stopped") : call.wait(of: id)
            activity.stack = unwinder.stack(of: walk.addresses)
            // Only a stop gives the other registers, which a function with a frame pointer or a Swift task may need.
            let needsStop = !walk.isWhole && state == "S" && call.allowsStop
            blocked = (call, times.turns + (needsStop ? Self.turnsOfStop : 0))
            // The stop will change this row's stack, so it must not be joined to the one before.
            if needsStop { writeRow() }
            note(activity, during: span)
            return needsStop ? interrupt() : 0
        }

        private func interrupt() -> Int32 {
            guard !isInterrupted else { return 0 }
            let error = hangar_recorder_interrupt(id)
            isInterrupted = error == 0
            if error != 0 { writeSamples(stack: -1) }
            return error
        }

        private func note(_ activity: Activity, during span: Span) {
            if let row, row.activity == activity, row.span.end == span.start, row.span.duration < Self.longestRow {
                self.row?.span.duration += span.duration
            } else {
                writeRow()
                row = (span, activity)
            }
        }

        private func writeRow() {
            if let (span, activity) = row.take() { writer.state(of: number, during: span, activity) }
        }

        private func writeSamples(stack: Int) {
            for (span, isStarved) in awaitingStack {
                writer.sample(on: number, during: span, stack: stack, isStarved: isStarved)
            }
            awaitingStack.removeAll(keepingCapacity: true)
        }
    }
#endif
