/// Darwin's signals and Mach exceptions, as `sys/signal.h` and `mach/exception_types.h` number them.
package enum SystemCodes {
    package typealias Entry = (name: String, meaning: String)

    package static func signal(_ number: Int) -> Entry { signals[number] ?? ("signal \(number)", "a rare signal") }

    package static func machException(_ number: Int) -> Entry {
        exceptions[number] ?? ("Mach exception \(number)", "a rare exception")
    }

    /// The number of `SIGABRT` or `EXC_CRASH`.
    package static func signal(named name: String) -> Int? { signals.first { $0.value.name == name }?.key }
    package static func machException(named name: String) -> Int? { exceptions.first { $0.value.name == name }?.key }

    private static let signals: [Int: Entry] = [
        1: ("SIGHUP", "the terminal went away"), 2: ("SIGINT", "an interrupt"),
        3: ("SIGQUIT", "another process made it quit"),
        4: ("SIGILL", "an illegal instruction"), 5: ("SIGTRAP", "a trap"), 6: ("SIGABRT", "a call to abort"),
        8: ("SIGFPE", "an arithmetic error"), 9: ("SIGKILL", "ended from outside"),
        10: ("SIGBUS", "a misaligned or protected address"), 11: ("SIGSEGV", "an invalid address"),
        12: ("SIGSYS", "a bad system call"), 13: ("SIGPIPE", "a write to a closed pipe or socket"),
        15: ("SIGTERM", "a request to end"), 24: ("SIGXCPU", "a CPU time limit"),
    ]

    private static let exceptions: [Int: Entry] = [
        1: ("EXC_BAD_ACCESS", "memory could not be accessed"), 2: ("EXC_BAD_INSTRUCTION", "an instruction failed"),
        3: ("EXC_ARITHMETIC", "an arithmetic fault"), 5: ("EXC_SOFTWARE", "raised by software"),
        6: ("EXC_BREAKPOINT", "a trap instruction"), 10: ("EXC_CRASH", "ended by a signal"),
        11: ("EXC_RESOURCE", "a resource limit was passed"), 12: ("EXC_GUARD", "a guarded resource was misused"),
    ]
}
