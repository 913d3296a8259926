extension Monitor {
    /// How an earlier run ended.
    ///
    /// ```swift
    /// var configuration = Monitor.Configuration()
    /// configuration.onPreviousExit = { print($0.reason, $0.evidence) }
    /// ```
    public struct PreviousExit: Sendable {
        /// As in `hangar`'s JSON: `normal`, `badAccess`, `watchdog`, `memoryLimit`, `unknown` and so on.
        public let reason: String
        /// `reported`, `inferred` or `unknown`.
        public let basis: String
        /// One sentence on how the reason is known.
        public let evidence: String
        public let wasInBackground: Bool
    }
}
