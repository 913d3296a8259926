import HangarAnalysis
import HangarModel

/// What a page shows of causes beyond their ranking: the details of the first few, and the stacks for flame graphs.
package struct Graphs: Sendable {
    package private(set) var details: [Group: [CauseDetail]] = [:]
    package private(set) var stacks: [Group: StackTable] = [:]

    /// The dimensions that a cause's details are spread over.
    static let dimensions: [ReportDimension] = [.release, .device, .os]

    init() {}

    /// Each list is of one group's causes, in the order of the page.
    init(of lists: [[Cause]], in fold: Fold) {
        let limit = min(max(120 / max(lists.count, 1), 3), 20)
        details = Dictionary(grouping: lists.flatMap { fold.details(of: $0.prefix(limit)) }, by: \.cause.group)
        stacks = Dictionary(uniqueKeysWithValues: fold.stackTables.map { ($0, $1) })
    }
}
