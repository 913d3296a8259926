/// The named stacks of one kind of event in one app, with their weights: what flame graphs and exports are made from.
///
/// Its order depends only on its content. A frame is a function or, where a library has no symbols, the whole library.
package struct StackTable: Sendable {
    package struct Function: Hashable, Sendable {
        package let name: String
        package let binary: String
        /// Whether it is the team's own code.
        package let isApp: Bool

        package init(name: String, binary: String, isApp: Bool) {
            self.name = name
            self.binary = binary
            self.isApp = isApp
        }
    }

    /// The weight that ended in one node, in one release.
    package struct Row: Sendable {
        package let node: Int
        /// An index into `releases`.
        package let release: Int
        package let weight: Double
        /// The innermost app function's node, unless the weight is unattributed, and the line in that function.
        package let blamedNode: Int?
        package let file: String?
        package let line: Int?
        /// The cause that the report lists it under, which after a roll-up is a caller's.
        package let causeID: String?

        package init(
            node: Int, release: Int, weight: Double, blamedNode: Int?, file: String?, line: Int?, causeID: String?
        ) {
            self.node = node
            self.release = release
            self.weight = weight
            self.blamedNode = blamedNode
            self.file = file
            self.line = line
            self.causeID = causeID
        }
    }

    package let kind: Kind
    package let source: Source
    /// Oldest first. All are of one app, and either all are simulated or none is.
    package let releases: [Release]
    package let functions: [Function]
    /// In the order of a walk that goes down before it goes across, with siblings by name. A root's parent is -1.
    package let nodes: [(parent: Int, function: Int)]
    /// By node. Their weights, in the kind's unit, add up to the whole.
    package let rows: [Row]
    /// Where the rows rest on a weighted sample of the events, how many that has.
    package var sampleSize: Int?

    package var unit: Unit { source.unit(of: kind) }

    package init(
        kind: Kind, source: Source, releases: [Release], functions: [Function], nodes: [(parent: Int, function: Int)],
        rows: [Row]
    ) {
        self.kind = kind
        self.source = source
        self.releases = releases
        self.functions = functions
        self.nodes = nodes
        self.rows = rows
    }
}
