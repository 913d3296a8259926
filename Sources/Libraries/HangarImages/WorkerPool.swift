import Foundation
import HangarLifecycle

/// Runs blocking work a few pieces at a time, on threads that Swift's tasks do not need.
struct WorkerPool: Sendable {
    private let queue = OperationQueue()

    init(parallelism: Int) {
        queue.maxConcurrentOperationCount = parallelism
        queue.qualityOfService = .userInitiated
    }

    /// If the task is cancelled before its turn, the work is skipped and this throws when the turn comes.
    func run<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
        let isCancelled = Locked<Bool>(false)
        return try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Value, any Error>) in
                queue.addOperation {
                    continuation.resume(
                        with: isCancelled.with { $0 } ? .failure(CancellationError()) : Result(catching: work))
                }
            }
        } onCancel: {
            isCancelled.with { $0 = true }
        }
    }
}
