/// What one of the system's own reports says of an event, beside its threads and its ending.
package struct Particulars: Equatable, Sendable {
    /// A limit on use within a period, which the process passed.
    package struct Limit: Equatable, Sendable {
        package enum Resource: String, Sendable { case cpu, writes, wakeups }

        package let resource: Resource
        /// Seconds, bytes or a count, and the seconds over which they were used or are allowed.
        package var used: Double?
        package var over: Double?
        package var allowed: Double?
        package var period: Double?

        package init(_ resource: Resource) {
            self.resource = resource
        }
    }

    /// One for each thread, or none.
    package var threadNames: [String?] = []
    /// Where an uncaught exception was thrown.
    package var exceptionStack: CallTree?
    /// Such as `Foreground` or `suspended`.
    package var processState: String?
    /// Bytes.
    package var footprint: Double?
    /// In a jetsam report, which need not be a victim.
    package var largestProcess: String?
    package var limit: Limit?
    /// The limit on libdispatch's threads, where the report says that the process reached it.
    package var reachedThreadLimit: Int?
    /// Whether the report says that the process ran on.
    package var isSurvived: Bool = false
    /// Samples of the event that are in none of its trees: other processes', or those whose stacks are not listed.
    package var unplacedSamples: Double = 0
    /// The report's own words, such as a fatal error's. They may hold what a user typed.
    package var messages: [String] = []

    package init() {}
}
