extension Monitor {
    /// How an earlier run ended.
    public struct PreviousExit: Sendable {
        /// As in `hangar`'s JSON: `normal`, `badAccess`, `watchdog`, `memoryLimit`, `unknown` and so on.
        public let reason: String
        /// `reported`, `inferred` or `unknown`.
        public let basis: String
        /// A sentence.
        public let evidence: String
        public let wasInBackground: Bool
    }
}
