import CHTTP
import Foundation
import HangarModel

/// Lets the jobs that take tens of megabytes, which are large uploads and housekeeping, run one at a time.
final class LargeJobs: Sendable {
    private let turn = DispatchSemaphore(value: 1)
    private let waiters = Locked<Int>(0)

    var waiting: Int { waiters.with { $0 } }

    /// Waits for its turn. Returns false at once if more than this many would then be waiting.
    @discardableResult
    func begin(mostWaiting: Int = .max) -> Bool {
        let count = waiters.with { count in
            count += 1
            return count
        }
        defer { waiters.with { $0 -= 1 } }
        guard count <= mostWaiting else { return false }
        turn.wait()
        return true
    }

    func end() {
        #if canImport(Glibc)
            // glibc keeps freed memory for the thread that took it, and each connection has a thread of its own.
            malloc_trim(0)
        #endif
        turn.signal()
    }
}
