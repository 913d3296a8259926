/// An account of what was read, so that nothing is left out unsaid.
package struct Inputs: Codable, Equatable, Sendable {
    package struct Note: Codable, Hashable, Comparable, Sendable {
        package let path: String
        /// Worded to follow the path in a sentence, as in "is empty".
        package let reason: String

        package init(path: String, reason: String) {
            self.path = path
            self.reason = reason
        }

        package static func < (left: Note, right: Note) -> Bool {
            (left.path, left.reason) < (right.path, right.reason)
        }
    }

    /// Distinct payloads.
    package var read: Int = 0
    /// Copies of those payloads, which were dropped.
    package var duplicates: Int = 0
    /// Metric payloads and events that the filters left out, and how many of those only for want of a date.
    package var filtered: Int = 0
    package var undated: Int = 0
    /// What should have been a report and gave none.
    package var rejected: [Note] = []
    /// What lay in a folder or archive and is plainly something else.
    package var skipped: [Note] = []
    /// Values that had to count as unknown, and symbol files that could not be used.
    package var warnings: [Note] = []

    package init() {}
}
