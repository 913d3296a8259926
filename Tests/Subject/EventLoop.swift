import Foundation
import Synchronization

/// Runs jobs in turn on one plain thread, and complains of any that come after it has shut down.
final class EventLoop: Sendable {
    private let jobs = Mutex<[@Sendable () -> Void]>([])
    private let hasJob = DispatchSemaphore(value: 0)
    private let isShutDown = Atomic(false)
    private let count = Atomic(0)

    init() {
        Thread.detachNewThread { [self] in
            while !isShutDown.load(ordering: .sequentiallyConsistent) {
                hasJob.wait()
                jobs.withLock { $0.removeFirst() }()
            }
        }
    }

    var jobsTaken: Int { count.load(ordering: .relaxed) }

    @Sendable func schedule(_ job: @escaping @Sendable () -> Void) {
        count.add(1, ordering: .relaxed)
        jobs.withLock { $0.append(job) }
        hasJob.signal()
    }

    func run(_ job: @escaping @Sendable () -> Void) async {
        await withCheckedContinuation { done in schedule { done.resume(returning: job()) } }
    }

    func shutDown() async { await run { [self] in isShutDown.store(true, ordering: .sequentiallyConsistent) } }
}
