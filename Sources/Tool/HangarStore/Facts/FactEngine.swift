import HangarModel

/// What a database must do for a `FactReader`.
protocol FactEngine {
    var location: String { get }
    var dialect: SQLDialect { get }

    /// A table of facts as it stands after `FROM`, with each fact once.
    func source(_ table: FactTable) -> String
    /// Where there are shards, each gives its own rows.
    func forEach(_ select: Select, _ body: (Row) throws -> Void) throws
    func entries(where condition: String) throws -> [DictionaryEntry]
    func entries(withIDs ids: [Int64]) throws -> [DictionaryEntry]

    func census(account: (Int64) throws -> Context) throws -> Census
    /// A condition that takes in every event that passes the plan and has a copy that does.
    func copiesTerm(for plan: Plan) -> String

    /// Adds to `sums[group(numbers)]`, where the numbers are those of `plan.groupColumns` and then whether they span versions.
    func addSums(
        _ plan: Plan, series: SeriesChoice, precision: Precision, to sums: inout [MetricSums],
        group: ([Int64]) throws -> Int) throws
    /// The metric payloads that pass the plan and a condition, one by one. `key` is given the numbers of `plan.groupColumns`.
    func installDays(_ plan: Plan, where condition: String, key: ([Int64]) throws -> GroupKey) throws -> [InstallDay]

    /// The events whose stamp is the naming's. Returns the plan's other events.
    func forEachClusterBatch(
        _ plan: Plan, naming: Naming, group: ([Int64]) throws -> Int, _ body: (StoredClusters) throws -> Void
    ) throws -> LeftOutEvents
    /// Each row has `plan.groupColumns`, a kind, and how many such events have some blame. Returns those that have no stamp.
    func countBlamedEvents(_ plan: Plan, _ body: (Row) throws -> Void) throws -> LeftOutEvents
    /// Stops when `body` returns false.
    func forEachEvent(
        where terms: [String], in order: EventOrder, naming: Naming, _ body: (Event, _ path: String) throws -> Bool)
        throws
}

enum FactTable: String, CaseIterable {
    case metrics = "metric_facts"
    case events = "event_facts"
}

/// How much a store holds, whatever the filter.
package struct Census: Sendable {
    package var payloads: Int = 0
    package var metricPayloads: Int = 0
    package var events: Int = 0
    package var history = ReleaseHistory()
}

package enum EventOrder: Sendable {
    /// Whatever is quickest, with the events of one release near each other.
    case any
    /// In the order in which the files had them.
    case files
    case newestFirst
}

/// The events that a sum left out for want of a stored blame. They stay the same events, even if they are blamed meanwhile.
package struct LeftOutEvents {
    /// Each batch is the terms of one query, and no event is in two.
    let batches: [[String]]
}

/// Which events to fetch whole, among those that pass a filter.
package struct EventSelection {
    package var order: EventOrder = .any
    /// Only those whose stored blame has one of these ids, or is out of date.
    package var blameIDs: [Int64]?
    /// Only those of these installs.
    package var installs: [Int64]?
    /// Only the one with this serial.
    package var serial: Int64?
    /// Only a sample: every event that weighs this much or more, and the others with a chance in proportion to their weight.
    package var sampleWeight: ((_ account: Context, Kind) -> Double)?

    package init() {}
}
