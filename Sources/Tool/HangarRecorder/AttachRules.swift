#if os(Linux)
    import Foundation

    /// What decides whether one process may attach to another, as ptrace(2) lists it.
    struct AttachRules {
        var hasCapability: Bool = false
        /// Yama's `ptrace_scope`, which is 0 on a kernel without it.
        var scope: Int = 0
        var isOwnChild: Bool = false
        var isOtherUsers: Bool = false
        var tracer: Int = 0
        var hasSeccompFilter: Bool = false

        /// Nil where nothing that is known forbids it.
        var prohibition: String? {
            let setting = "kernel.yama.ptrace_scope is \(scope)"
            if scope >= 3 { return "\(setting), which forbids all attaching until the machine restarts." }
            if tracer != 0 { return "process \(tracer) is tracing it already, as a debugger does." }
            guard !hasCapability else { return nil }
            if isOtherUsers {
                return
                    "it is another user's. Run this as that user, or with CAP_SYS_PTRACE: as root, or with docker's --cap-add SYS_PTRACE."
            }
            if scope == 2 { return "\(setting), which lets only root attach." }
            if scope == 1, !isOwnChild {
                return
                    "\(setting), which lets a program attach only to its own children. Start it with hangar record, use sudo, or set that to 0."
            }
            return nil
        }

        /// For an attempt that the kernel has refused.
        var reason: String {
            prohibition
                ?? (hasSeccompFilter
                    ? "a seccomp filter forbids ptrace, or the program is not dumpable. In a container, add the capability SYS_PTRACE."
                    : "it is not dumpable (it is setuid, or set PR_SET_DUMPABLE to 0), or AppArmor or SELinux forbids it. That takes CAP_SYS_PTRACE.")
        }
    }

    extension AttachRules {
        private static let ptraceCapability: UInt64 = 19

        /// With no process, they are those for a command that is yet to be started.
        init(for process: pid_t?) {
            let capabilities = ProcFiles.text("/proc/self/status")?.firstMatch(of: /CapEff:\s*([0-9a-f]+)/).flatMap {
                UInt64($0.1, radix: 16)
            }
            hasCapability = (capabilities ?? 0) >> Self.ptraceCapability & 1 == 1
            scope = ProcFiles.text("/proc/sys/kernel/yama/ptrace_scope")?.first?.wholeNumberValue ?? 0
            hasSeccompFilter = ProcFiles.number("Seccomp", ofProcess: getpid()) == 2
            isOwnChild = process.map { ProcFiles.status(in: "/proc/\($0)")?.parent == getpid() } ?? true
            guard let process else { return }
            isOtherUsers = ProcFiles.number("Uid", ofProcess: process).map { $0 != getuid() } ?? false
            tracer = ProcFiles.number("TracerPid", ofProcess: process).flatMap { $0 == getpid() ? nil : $0 } ?? 0
        }
    }
#endif
