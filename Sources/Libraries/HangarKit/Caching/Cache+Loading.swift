import Foundation

extension Cache {
    /// One request and those who wait for it. Unchecked: the cache's lock guards it.
    final class Load: @unchecked Sendable {
        var task: Task<Void, Never>?
        var callers: [UUID: CheckedContinuation<Value, any Error>] = [:]
    }

    /// One call's place in a load. Unchecked: the cache's lock guards it.
    private final class Caller: @unchecked Sendable {
        let id = UUID()
        weak var load: Load?
    }

    /// The cached value, or else the result of `load`, which runs off the caller's actor and is then kept.
    ///
    /// Callers that want one key at once share the first one's load. A cancelled caller throws `CancellationError` at
    /// once, and the load is cancelled when its last caller has gone. An error reaches every caller and is not kept.
    public func value(for key: Key, load: @escaping @Sendable () async throws -> Value) async throws -> Value {
        if let value = self[key] { return value }
        let caller = Caller()
        return try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Value, any Error>) in
                let answer: Result<Value, any Error>? = lock.withLock {
                    if Task.isCancelled { return .failure(CancellationError()) }
                    // A load may have finished since the first look.
                    if let entry = stored.touch(key), !hasPassed(entry.expiry) { return .success(entry.value) }
                    let shared: Load = loads[key] ?? start(load, for: key)
                    shared.callers[caller.id] = continuation
                    caller.load = shared
                    return nil
                }
                if let answer { continuation.resume(with: answer) }
            }
        } onCancel: {
            leave(caller, key: key)
        }
    }

    package func callerCount(for key: Key) -> Int { lock.withLock { loads[key]?.callers.count ?? 0 } }

    private func start(_ work: @escaping @Sendable () async throws -> Value, for key: Key) -> Load {
        let load = Load()
        loads[key] = load
        load.task = Task { finish(load, key: key, with: await Result(awaiting: work)) }
        return load
    }

    private func finish(_ load: Load, key: Key, with result: Result<Value, any Error>) {
        let value = try? result.get()
        let cost = value.map(cost) ?? 0
        var callers: [CheckedContinuation<Value, any Error>] = []
        releasingAfterLock { () -> [Entry] in
            callers = Array(load.callers.values)
            load.callers = [:]
            load.task = nil
            guard loads[key] === load else { return [] }
            loads[key] = nil
            return store(value, cost: cost, for: key)
        }
        for caller in callers { caller.resume(with: result) }
    }

    private func leave(_ caller: Caller, key: Key) {
        var abandoned: Task<Void, Never>?
        let continuation: CheckedContinuation<Value, any Error>? = lock.withLock {
            guard let load = caller.load, let continuation = load.callers.removeValue(forKey: caller.id) else {
                return nil
            }
            if load.callers.isEmpty {
                abandoned = load.task
                if loads[key] === load { loads[key] = nil }
            }
            return continuation
        }
        abandoned?.cancel()
        continuation?.resume(throwing: CancellationError())
    }
}
