import HangarAnalysis
import HangarModel

/// Takes the events for one aggregate, whole.
final class EventCollector {
    let fold: Fold
    var counts: [GroupKey: [Kind: Int]] = [:]
    private let groupings: Groupings
    private let queue: NamingQueue

    init(_ groupings: Groupings, table: SiteTable, keepsStacks: Bool) {
        self.groupings = groupings
        fold = Fold(
            table: table, grouping: groupings.eventGrouping, keepsStacks: keepsStacks,
            joinsChannels: groupings.joinsChannels)
        queue = NamingQueue(table: table, consume: fold.add)
    }

    func add(_ event: Event) throws {
        guard event.measurements?.expectation == nil, groupings.events != .none else { return }
        guard groupings.events == .counts else { return try queue.add(event) }
        let key = groupings.eventGrouping.key(for: event.context, date: event.date)
        counts[key, default: [:]][event.kind, default: 0] += 1
    }

    func finish() throws { try queue.finish() }
}
