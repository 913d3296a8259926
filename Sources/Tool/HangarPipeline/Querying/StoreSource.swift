import HangarAnalysis
import HangarModel
import HangarStore

/// Answers from a store's facts.
final class StoreSource: ReportSource {
    /// A flame graph rests on about this many events, where its group or its cause has more.
    private static let sampleSize: Int = 3000

    var annotations = Annotations()
    private let store: any Store
    private let facts: FactReader
    private let names: StoreNames
    private let table: SiteTable
    private let naming: Naming

    init(_ store: any Store, facts: FactReader, names: StoreNames, ownership: Ownership) {
        self.store = store
        self.facts = facts
        self.names = names
        table = names.siteTable(ownership: ownership)
        naming = names.naming(ownership: ownership)
    }

    var storedSymbols: [StoredSymbols] { Array(names.files.values) }

    func history() throws -> ReleaseHistory { try facts.census().history }
    func labelKeys() throws -> [String] { try facts.labelKeys() }
    func publishedFigures() throws -> [PublishedFigures] { try store.records(named: .published) }

    func aggregate(_ filter: Filter, groupBy asked: Groupings) throws -> Aggregate {
        let valueCounts = try asked.capped.flatMap { try facts.valueCounts(of: $0, matching: filter) } ?? [:]
        let groupings = asked.keeping(Grouping.valuesToKeep(of: valueCounts))
        let metrics = try groupings.metrics.map { try facts.aggregate(filter, groupBy: $0) }
        let events = EventCollector(groupings, table: table, keepsStacks: groupings.events == .causesAndStacks)
        try collect(filter, groupings, into: events)
        events.fold.history = try history()
        return Aggregate(
            metrics: metrics, fold: events.fold, eventCounts: events.counts,
            foldedValues: max(0, valueCounts.count - Grouping.valueLimit),
            precision: Precision(metricPayloads: try facts.census().metricPayloads),
            inputs: try inputs(matching: filter, hasEvents: groupings.events != .none))
    }

    func installDays(matching filter: Filter, in lots: InstallLots) throws -> [InstallDay] {
        try facts.installDays(matching: filter, in: lots)
    }

    /// Takes the stored blame where that holds, and the other events whole.
    private func collect(_ filter: Filter, _ groupings: Groupings, into events: EventCollector) throws {
        switch groupings.events {
        case .none: return
        case .causesAndStacks:
            try facts.forEachEvent(filter, EventSelection(), naming: naming) { event, _ in
                try events.add(event)
                return true
            }
        case .counts:
            let (counts, unblamed) = try facts.countBlamedEvents(filter, groupBy: groupings.eventGrouping)
            events.counts = counts
            try facts.forEach(unblamed, naming: naming, events.add)
        case .causes, .causesAndGraphs:
            let decoder = BlameDecoder(into: events.fold, from: facts)
            let stale = try facts.aggregate(filter, groupBy: groupings.eventGrouping, naming: naming, decoder.add)
            try facts.forEach(stale, naming: naming, events.add)
        }
        try events.finish()
    }

    private func inputs(matching filter: Filter, hasEvents: Bool) throws -> Inputs {
        let census = try facts.census()
        var inputs = Inputs()
        inputs.read = census.payloads
        if hasEvents {
            let copies = try facts.copies(matching: filter)
            inputs.read -= copies.undated
            inputs.duplicates = copies.serials.count
        }
        guard filter != Filter() else { return inputs }
        func metricPayloads(undated: Bool) throws -> Int {
            try facts.aggregate(filter, groupBy: MetricQuery(.counts, by: []), undated: undated).values.reduce(0) {
                $0 + $1.rows
            }
        }
        inputs.filtered =
            try max(0, census.metricPayloads - metricPayloads(undated: false))
            + max(0, census.events - facts.countEvents(filter))
        if filter.hasDates {
            inputs.undated = try metricPayloads(undated: true) + facts.countEvents(filter, undated: true)
        }
        return inputs
    }

    /// Every event of a set weight or more is taken, and a lighter one with a chance in proportion to its weight, and then
    /// counts as that set weight. So each stack's expected weight is its true one.
    func addStacks(to fold: Fold, matching filter: Filter, of causes: [CauseDetail]?) throws {
        let sizes: [(Group, (events: Int, weight: Double))] =
            causes?.map { ($0.cause.group, ($0.cause.events, $0.cause.weight)) }
            ?? fold.summary.groups.map { ($0.group, ($0.events, $0.weight)) }
        let weights = Dictionary(sizes) { first, _ in first }.mapValues {
            $0.events > Self.sampleSize ? $0.weight / Double(Self.sampleSize) : 0
        }
        let weight: (Context, Kind) -> Double = { weights[fold.group(of: $1, in: $0)] ?? .infinity }
        var selection = EventSelection()
        selection.sampleWeight = weight
        selection.blameIDs = causes.map(blameIDs)
        let queue = NamingQueue(table: table) { event in
            let least = weight(event.context, event.kind)
            fold.addStacks(of: event, scale: least > 0 ? max(1, least / (event.weight ?? least)) : nil)
        }
        try facts.forEachEvent(filter, selection, naming: naming) { event, _ in
            try queue.add(event)
            return true
        }
        try queue.finish()
    }

    func forEachEvent(
        matching filter: Filter, _ search: EventSearch, in fold: Fold, _ body: @escaping (Event, _ path: String) -> Void
    ) throws {
        var selection = EventSelection()
        selection.order = search.isNewestFirst ? .newestFirst : .files
        selection.installs = try search.install.map(store.numbers)
        selection.serial = search.serial
        selection.blameIDs = search.causes.map(blameIDs)
        var left = search.limit ?? .max
        try facts.forEachEvent(filter, selection, naming: naming) { event, path in
            guard search.hasCause(event, in: fold) else { return true }
            body(event, path)
            left -= 1
            return left > 0
        }
    }

    private func blameIDs(of causes: [CauseDetail]) -> [Int64] {
        causes.flatMap(\.paths).map(BlameEncoder(table.blames).id(ofPath:))
    }
}
