import HangarModel

/// What led to one view's updates and what they led to, added up by name, in columns from cause to effect.
///
/// Every link joins neighbouring columns, so something that is both a cause and an effect appears twice.
package struct CauseGraph: Sendable {
    package enum Kind: String, CaseIterable, Sendable {
        case action, property, view
        /// A first run, a cause that was not traced, or a step inside SwiftUI.
        case other
        /// Stands for those that a column had no room for.
        case rest
    }

    package struct Node: Sendable {
        /// The view's own is 0, and its causes' are below that.
        package let column: Int
        package let kind: Kind
        package let name: String
        package var writer: String?
        /// How many of its writes, runs or actions have a part in this graph. For the rest, how many names.
        package var count: Int = 0
        /// The commonest stack of a property's writes, and how many different ones there are.
        package var stack: Int32 = -1
        package var stacks: Int = 0
    }

    /// It counts effects: several writes before one update are one.
    package struct Link: Sendable {
        package let source: Int
        package let target: Int
        package var updates: Int = 0
        /// How many of the updates gave the same result as their last run.
        package var unnecessary: Int = 0
        package var creations: Int = 0
        package var checks: Int = 0
        package var writes: Int = 0
    }

    /// How many columns there are on each side, and how many names in each.
    package static let reach: Int = 4
    package static let height: Int = 8

    /// The view comes first. Within a column, the commonest does.
    package var nodes: [Node]
    package var links: [Link] = []
    /// Whether some chain goes on past the last column.
    package var isCut: Bool = false
}
