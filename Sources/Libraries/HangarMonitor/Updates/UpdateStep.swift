/// One link in a chain of cause and effect.
package struct UpdateStep: Sendable {
    package enum Outcome: String, Sendable {
        case ran
        /// It gave a value equal to the last.
        case unnecessary
        /// A check that ended without a run.
        case checked
    }

    package struct Update: Sendable {
        package let name: String
        package let kind: UpdateKind
        package let outcome: Outcome
        /// Whether this view had not run since the tracing began.
        package let isFirst: Bool
        /// The ids of the writes to what it had read.
        package let writes: [Int]
    }

    package enum What: Sendable {
        case action(String)
        /// The addresses of the stack at the write, innermost first. They show the property and the writer.
        case write([UInt64])
        case update(Update)
    }

    package let id: Int
    /// The action or update that it happened inside.
    package let enclosing: Int?
    package let start: Double
    package let end: Double
    package let what: What
}
