import Foundation

/// Turns Control-C into an error, so that gigabytes of temporary files are removed on the way out.
enum Interruption {
    // A `sig_atomic_t` is the one thing that a signal handler may write.
    nonisolated(unsafe) private static var isPending: sig_atomic_t = 0

    static func catchSignals() {
        for number in [SIGINT, SIGTERM, SIGHUP] {
            signal(number) { _ in Interruption.isPending = 1 }
        }
    }

    static func check() throws {
        if isPending != 0 { throw ToolError("interrupted") }
    }
}
