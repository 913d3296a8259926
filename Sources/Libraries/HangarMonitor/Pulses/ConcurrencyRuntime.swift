import CHangarSystem

// The runtime has no public way to tell which task a thread is running. The monitor finds out by running tasks of its
// own and seeing where the runtime keeps them. If that fails, it does without awaiting callers.

/// What the monitor has learned of this process's Swift Concurrency runtime, by running a few tasks of its own.
enum ConcurrencyRuntime {
    private actor PlainActor {
        func learn() { hangar_runtime_learn_actor(Unmanaged.passUnretained(self).toOpaque()) }
    }

    /// The addresses of the pool's queues, by priority. There are none where they cannot be read.
    private static let queues = Locked<[UInt8: UInt]>([:])
    private static let hasBegun = Locked<Bool>(false)

    /// The tasks are queued before this returns, so they run even if the caller goes on to starve the pool.
    static func learn() {
        guard !hasBegun.with({ $0.testAndSet() }) else { return }
        for priority in [TaskPriority.high, .medium, .low, .background] {
            Task.detached(priority: priority) { await learn(at: priority) }
        }
    }

    static var poolQueues: Set<UInt64> { Set(queues.with { $0.values.map(UInt64.init) }) }

    static func queue(of priority: TaskPriority) -> UnsafeRawPointer? {
        queues.with { $0[priority.rawValue] }.flatMap(UnsafeRawPointer.init(bitPattern:))
    }

    /// True where it cannot be told.
    static var isPoolBusy: Bool {
        queues.with { queues in
            queues.isEmpty
                || queues.values.contains { UnsafeRawPointer(bitPattern: $0).map(hangar_pool_is_busy) == true }
        }
    }

    /// The address of the caller's task, as `hangar_thread_task` gives it.
    static var currentTask: UnsafeRawPointer? {
        withUnsafeCurrentTask { $0.map { unsafeBitCast($0, to: UnsafeRawPointer.self) } }
    }

    /// The call must be made by the async function itself, whose caller is the runtime's function that runs jobs.
    @inline(never)
    private static func learn(at priority: TaskPriority) async {
        if let task = currentTask { hangar_runtime_learn_task(task) }
        if let queue = hangar_pool_current() { queues.with { $0[priority.rawValue] = UInt(bitPattern: queue) } }
        await PlainActor().learn()
    }
}
