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
    private static let event = Parameter(name: "event", placeholder: "ID", help: "Only the event with this id.")
    private static let installOf = Parameter(
        name: "install-of", placeholder: "ID", help: "Only the events of the install that sent the event with this id.")
    package static let parameters: [Parameter] = Parameter.filters + [cause, install, installOf, event, limit, threads]

    package var eachEvent: (EventDetail, _ path: String) -> Void = { _, _ in }
    private let scope: Scope
    private let cause: CauseID?
    private var search = EventSearch()
    private var wantsThreads: Bool
    private var installSerial: Int64?

    /// Whether it asks for one event, and for one install's.
    var isOfOneEvent: Bool { search.serial != nil }
    var isOfOneInstall: Bool { search.install != nil || installSerial != nil }

    var limit: Int? {
        get { search.limit }
        set { search.limit = newValue }
    }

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
        search.serial = try Self.serial(Self.event, in: given)
        installSerial = try Self.serial(Self.installOf, in: given)
        wantsThreads = wantsThreads || search.serial != nil
        if let text = given[Self.limit].last {
            search.limit = Int(text)
            guard search.limit ?? 0 > 0 else {
                throw given.mistake(Self.limit.name, takes: "a whole number from 1 up;", not: text)
            }
        }
    }

    private static func serial(_ parameter: Parameter, in given: Parameters) throws(RequestError) -> Int64? {
        guard let text = given[parameter].last else { return nil }
        guard text.count == 16, text.allSatisfy(\.isHexDigit), let serial = Int64(text, radix: 16) else {
            throw given.mistake(parameter.name, takes: "an event's id, which is 16 hex digits;", not: text)
        }
        return serial
    }

    /// A store keeps no install's id, so a page leads to an install by way of one of its events.
    private func install(thatSent serial: Int64, in source: any ReportSource) throws -> Install {
        var search = EventSearch()
        search.serial = serial
        var found: Event?
        let fold = try source.aggregate(Filter(), groupBy: Groupings()).fold
        try source.forEachEvent(matching: Filter(), search, in: fold) { event, _ in found = event }
        guard let install = found?.install else {
            throw RequestError(
                .notFound, found == nil ? "no event has that id." : "that event came with no install id.")
        }
        return install
    }

    package func answer(from source: any ReportSource) throws -> EventsAnswer {
        var search = search
        if let installSerial { search.install = try install(thatSent: installSerial, in: source) }
        let isSearch = cause != nil || search.isNewestFirst
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { _ in
            var groupings = Groupings()
            groupings.metrics = isSearch ? [] : [MetricQuery(.report, by: [.release])]
            groupings.events = isSearch && cause == nil ? .none : .causes
            return groupings
        }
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
