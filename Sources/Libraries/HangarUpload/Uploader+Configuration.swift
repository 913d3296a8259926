extension Uploader {
    /// An uploader's settings.
    ///
    /// ```swift
    /// var configuration = Uploader.Configuration()
    /// configuration.sendsInstallID = false
    /// ```
    public struct Configuration: Sendable {
        /// Whether requests carry a random id, kept in the folder, by which a collector can tell installs apart.
        /// When off, none is sent or stored, and the first pass removes one that was stored before.
        public var sendsInstallID: Bool = true
        /// How often to look for reports after the pass at the start, held to between a second and a day.
        /// With nil, only `sendNow()` sends.
        public var interval: Duration? = .seconds(60)
        /// Gets a sentence on what went wrong, which never holds the token. Sending waits for it to return.
        public var onTrouble: (@Sendable (String) -> Void)?

        public init() {}
    }
}
