import HangarAnalysis
import HangarModel
import HangarPipeline

/// Generated reports as a collector would have them on some day, for the code that `hangar status` runs.
package final class GeneratedSource: ReportSource {
    /// Only what has arrived by the end of this day is seen. A metric payload arrives on the day after its own.
    package var today: Day = .max
    package var annotations = Annotations()

    private let payloads: [Metrics]
    private let events: [(event: Event, arrival: Day)]
    /// The day on which the payloads with a date arrive: the next, unless the device's clock is wrong.
    private let arrival: (Day) -> Day
    private let table = SiteTable(symbols: GeneratedApp())
    /// Sums by release and day, so that each look costs little.
    private var sums: [(query: MetricQuery, groups: [GroupKey: MetricSums])] = []
    private lazy var linked: [InstallDay] = payloads.compactMap { payload in
        let key = Grouping(CohortTotals.dimensions).key(for: payload.context, date: payload.date)
        return payload.install.flatMap { InstallDay(payload, install: $0.number, lot: $0.lot, key: key) }
    }

    package init(
        payloads: [Metrics], events: [(event: Event, arrival: Day)], arrival: @escaping (Day) -> Day = { $0 + 1 }
    ) {
        self.payloads = payloads
        self.events = events
        self.arrival = arrival
    }

    package var storedSymbols: [StoredSymbols] { [] }

    package func history() -> ReleaseHistory {
        var history = ReleaseHistory()
        for (key, sums) in groups(for: MetricQuery(.counts, by: [.release, .day]), matching: Filter()) {
            history.note(key.context.release, at: key.day.map { $0 * Timestamp.secondsInDay }, times: sums.rows)
        }
        for (event, arrival) in events where arrival <= today { history.note(event.context.release, at: event.date) }
        return history
    }

    package func labelKeys() -> [String] { [] }
    package func publishedFigures() -> [PublishedFigures] { [] }

    package func aggregate(_ filter: Filter, groupBy groupings: Groupings) -> Aggregate {
        let fold = Fold(
            table: table, grouping: groupings.eventGrouping, keepsStacks: false, joinsChannels: groupings.joinsChannels)
        var counts: [GroupKey: [Kind: Int]] = [:]
        for (event, arrival) in events where arrival <= today && groupings.events != .none {
            guard filter.admits(event.kind), filter.admits(date: event.date), filter.admits(event.context) else {
                continue
            }
            if groupings.events == .counts {
                let key = groupings.eventGrouping.key(for: event.context, date: event.date)
                counts[key, default: [:]][event.kind, default: 0] += 1
            } else {
                fold.add(event)
            }
        }
        fold.history = history()
        return Aggregate(
            metrics: groupings.metrics.map { groups(for: $0, matching: filter) }, fold: fold, eventCounts: counts,
            foldedValues: 0, precision: .rounded, inputs: Inputs())
    }

    package func installDays(matching filter: Filter, in lots: InstallLots) -> [InstallDay] {
        linked.filter { lots.contains($0.lot) && passes($0.key, filter) }
    }

    /// A status asks for no stacks and no single events.
    package func addStacks(to fold: Fold, matching filter: Filter, of causes: [CauseDetail]?) {}

    package func forEachEvent(
        matching filter: Filter, _ search: EventSearch, in fold: Fold, _ body: @escaping (Event, _ path: String) -> Void
    ) {}

    private func passes(_ key: GroupKey, _ filter: Filter) -> Bool {
        guard let day = key.day, arrival(day) <= today else { return false }
        return filter.admits(date: day * Timestamp.secondsInDay) && filter.admits(key.context)
    }

    private func groups(for query: MetricQuery, matching filter: Filter) -> [GroupKey: MetricSums] {
        let isSame: (MetricQuery) -> Bool = {
            $0.series == query.series && $0.grouping.attributes == query.grouping.attributes
        }
        if !sums.contains(where: { isSame($0.query) }) {
            var aggregator = MetricAggregator(
                MetricQuery(query.series, by: [.release, .day] + query.grouping.attributes))
            aggregator.round()
            for payload in payloads { aggregator.add(payload) }
            sums.append((query, aggregator.groups))
        }
        var groups: [GroupKey: MetricSums] = [:]
        for (key, more) in sums.first(where: { isSame($0.query) })?.groups ?? [:] where passes(key, filter) {
            let date = key.day.map { $0 * Timestamp.secondsInDay }
            groups[query.grouping.key(for: key.context, date: date), default: MetricSums()].add(more)
        }
        return groups
    }
}
