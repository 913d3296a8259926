#if os(Linux)
    import CRecorder
    import Foundation
    import HangarModel

    /// Where a blocked thread waits, from its `syscall` file. Reading that does not disturb it.
    struct BlockedCall: Equatable {
        /// -1 outside any call, as in a page fault.
        var number: Int
        let arguments: [UInt64]
        let stackPointer: UInt64
        let pc: UInt64

        /// The calls that the kernel resumes after a stop as if there had been none.
        private static let resumable: Set<String> = [
            "futex", "nanosleep", "clock_nanosleep", "restart_syscall", "poll", "ppoll", "select", "pselect6", "wait4",
            "waitid", "flock", "fcntl", "pause", "rt_sigsuspend", "read", "readv", "accept", "accept4",
        ]

        /// `202 0x1 0x2 0x3 0x4 0x5 0x6 SP PC`, or `-1 SP PC`. Nil for `running`.
        init?(_ text: String) {
            let words = text.split(whereSeparator: \.isWhitespace)
            let values = words.dropFirst().compactMap { UInt64($0.dropFirst(2), radix: 16) }
            guard let number = words.first.flatMap({ Int($0) }), values.count >= 2 else { return nil }
            self.number = number
            arguments = values.count == 8 ? Array(values.prefix(6)) : [UInt64](repeating: 0, count: 6)
            stackPointer = values[values.count - 2]
            pc = values[values.count - 1]
        }

        var name: String { Self.name(of: number) }

        /// A timed wait that was stopped goes on under another call's number, with its arguments as they were.
        static func isResumption(_ number: Int) -> Bool { name(of: number) == "restart_syscall" }

        private static func name(of number: Int) -> String {
            hangar_recorder_call(number).name.map { String(cString: $0) }
                ?? (number < 0 ? "page fault" : "system call \(number)")
        }

        /// Whether a stop would change nothing for the program. It would cut a write short, and start the time limit of
        /// `epoll_wait` again.
        var allowsStop: Bool {
            switch name {
            case "epoll_wait", "epoll_pwait": Int32(truncatingIfNeeded: arguments[3]) < 0
            case "recvfrom": arguments[3] & UInt64(MSG_WAITALL) == 0
            case "recvmsg": arguments[2] & UInt64(MSG_WAITALL) == 0
            case let name: Self.resumable.contains(name)
            }
        }

        var registers: HangarRegisters {
            var registers = HangarRegisters()
            registers.pc = pc
            registers.stackPointer = stackPointer
            return registers
        }

        func isAt(_ other: HangarRegisters) -> Bool { other.pc == pc && other.stackPointer == stackPointer }

        /// The wait, with the file that the thread's arguments name.
        func wait(of thread: pid_t) -> Activity {
            let call = hangar_recorder_call(number)
            var wait = Activity(state: .blocked, call: name, target: target(call.subject, of: thread))
            switch call.wait {
            case .lock: wait.state = .blockedOnLock
            case .file: wait.state = .blockedOnFile
            case .network: wait.state = .blockedOnNetworkOrIPC
            case .sleep: wait.state = .asleep
            case .other: break
            }
            // The inode's number would only make every such wait look different.
            if let kind = ["socket", "pipe"].first(where: { wait.target?.hasPrefix($0 + ":") == true }) {
                wait.target = kind
                wait.state = .blockedOnNetworkOrIPC
            }
            return wait
        }

        private func target(_ subject: HangarRecorderSubject, of thread: pid_t) -> String? {
            var descriptor = Int32(truncatingIfNeeded: arguments[0])
            switch subject {
            case .nothing: return nil
            case .descriptor: break
            case .pollList:
                guard arguments[1] == 1, hangar_recorder_read(thread, arguments[0], &descriptor, 4) == 4 else {
                    return nil
                }
            case .path, .pathAt:
                var bytes = [UInt8](repeating: 0, count: 256)
                let count = hangar_recorder_read(thread, arguments[subject == .path ? 0 : 1], &bytes, bytes.count)
                return String(decoding: bytes.prefix(count).prefix { $0 != 0 }, as: UTF8.self)
            }
            return ProcFiles.link("/proc/\(thread)/fd/\(descriptor)")
        }
    }
#endif
