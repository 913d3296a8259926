import HangarAnalysis
import HangarModel
import HangarPipeline

/// Events one by one, named and explained. There can be any number, so they are handed out as they come.
package struct EventsRequest: Request {
    private static let cause = Parameter(
        name: "cause", placeholder: "ID", help: "Only the events that have this cause, newest first.")
    private static let limit = Parameter(name: "limit", placeholder: "N", help: "Only the newest so many.")
    private static let threads = Parameter(name: "threads", help: "Show every thread, and not only the one to blame.")
    private static let install = Parameter(
        name: "install", placeholder: "ID", help: "Only the events of this install, newest first.")
    package static let parameters: [Parameter] = Parameter.filters + [cause, install, limit, threads]

    package var eachEvent: (EventDetail, _ path: String) -> Void = { _, _ in }
    private let scope: Scope
    private let cause: CauseID?
    private var search = EventSearch()
    private let wantsThreads: Bool

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        scope = Scope(filter: try given.filter())
        cause = try given[Self.cause].last.map { text throws(RequestError) in try CauseID(text, prefix: given.prefix) }
        wantsThreads = !given[Self.threads].isEmpty
        if let text = given[Self.install].last {
            search.install = Install(id: text)
            guard search.install != nil else {
                throw given.mistake(Self.install.name, takes: "an install's id;", not: text)
            }
        }
        if let text = given[Self.limit].last {
            search.limit = Int(text)
            guard search.limit ?? 0 > 0 else {
                throw given.mistake(Self.limit.name, takes: "a whole number from 1 up;", not: text)
            }
        }
    }

    package func answer(from source: any ReportSource) throws -> EventsAnswer {
        let isSearch = cause != nil || search.isNewestFirst
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { _ in
            var groupings = Groupings()
            groupings.metrics = isSearch ? [] : [MetricQuery(.report, by: [.release])]
            groupings.events = isSearch && cause == nil ? .none : .causes
            return groupings
        }
        var search = search
        search.causes = try cause?.details(in: aggregate)

        // What follows a search is about the events that it found, and not about all the reports.
        let table = aggregate.fold.table
        let found = isSearch ? Fold(table: table, keepsStacks: false) : aggregate.fold
        found.metrics = aggregate.metrics.first ?? [:]
        var count = 0
        try source.forEachEvent(matching: scope.filter, search, in: aggregate.fold) { event, path in
            if isSearch { found.add(event) }
            count += 1
            eachEvent(EventDetail(event, table: table, withThreads: wantsThreads), path)
        }
        return EventsAnswer(summary: found.summary, found: isSearch ? count : nil, inputs: aggregate.inputs)
    }
}

/// The totals that are shown after the events themselves.
package struct EventsAnswer: Answer {
    package let summary: Summary
    /// How many events a search found. Nil where all were asked for.
    package let found: Int?
    package var inputs: Inputs
}
