import CHangarSystem

extension Monitor {
    /// Sets or removes a label of the whole process, such as the screen, which hangs carry while it is set. On the thread
    /// of a watched event loop, it is a label of that loop alone.
    public func setLabel(_ key: String, to value: String?) { session?.annotations.setLabel(key, to: value) }

    /// Labels the hangs that this thread causes during the body, and no other thread's.
    public static func withLabels<Result>(_ labels: [String: String], _ body: () throws -> Result) rethrows -> Result {
        let owner = ScopedLabels.Owner.thread(hangar_thread_current())
        let before = ScopedLabels.add(labels, to: owner)
        defer { ScopedLabels.restore(before, to: owner) }
        return try body()
    }

    /// Labels the hangs that this task causes during the body, on whichever thread or actor. Other tasks, even its
    /// children, do not have them.
    public static func withLabels<Result>(
        _ labels: [String: String], isolation: isolated (any Actor)? = #isolation, _ body: () async throws -> Result
    ) async rethrows -> Result {
        let owner = ScopedLabels.Owner.task(UInt64(UInt(bitPattern: ConcurrencyRuntime.currentTask)))
        let before = ScopedLabels.add(labels, to: owner)
        defer { ScopedLabels.restore(before, to: owner) }
        return try await body()
    }
}
