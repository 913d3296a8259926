import HangarModel

extension Termination {
    /// `SIGTRAP` or `EXC_BREAKPOINT`.
    var isTrap: Bool { signal == 5 || machException == 6 }

    /// `SIGABRT`.
    var isAbort: Bool { signal == 6 }

    var faultedAtNull: Bool { memoryRegion?.hasPrefix("0 is not in any region") ?? false }

    /// Whether the report's map of memory points at a stack's guard page.
    var faultedInStackGuard: Bool {
        guard let memoryRegion else { return false }
        return memoryRegion.split(whereSeparator: \.isNewline).contains {
            $0.hasPrefix("--") && $0.lowercased().contains("stack guard")
        }
    }

    /// Whether it is a kill with a termination code that is more than a signal's number.
    var hasKillCode: Bool { kind == .kill && namespace != "SIGNAL" && code != nil }
}
