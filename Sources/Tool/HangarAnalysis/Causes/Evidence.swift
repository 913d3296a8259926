import HangarModel

/// What is known about an event's samples beside their stacks.
package struct Circumstance: Hashable, Sendable {
    /// How the process ended, in a few words.
    package var ending: String?
    package var reason: ExitReason?
    /// What the report itself says of the ending.
    package var message: String?
    /// Why no function can be to blame, where the report shows that.
    package var reasonForNoCause: String?
    package var hasManyThreads: Bool = false
    /// After a stack overflow, the functions that repeat.
    package var cycle: [String]?
    package var measuredState: ThreadState?
    package var executor: Executor?
    /// The app function in which another thread held the lock that this one waited for.
    package var lockHolder: Label?

    package init() {}
}

/// All that a share's stack and its report showed, beside whom to blame.
package struct Evidence: Hashable, Sendable {
    package var circumstance = Circumstance()
    package var match = PatternMatch()
    /// The library in which the time was spent; nil for the app's own code.
    package var library: String?
    /// The innermost package that was passed over on the way to the blamed function.
    package var dependency: Dependency?

    package init() {}
}
