import HangarAnalysis
import HangarModel
import HangarPipeline

/// The newest events that a search finds, all at once, as a page or a collector's answer needs them.
package struct EventListRequest: Request {
    package static let parameters: [Parameter] = EventsRequest.parameters

    private static let usualLimit: Int = 50
    private static let highestLimit: Int = 1000

    private var events: EventsRequest

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        events = try EventsRequest(given, extent: extent)
        let limit = events.limit ?? Self.usualLimit
        guard limit <= Self.highestLimit else {
            throw given.mistake("limit", takes: "a number up to \(Self.highestLimit) here;", not: "\(limit)")
        }
        events.limit = limit
    }

    package func answer(from source: any ReportSource) throws -> EventListAnswer {
        var found: [ListedEvent] = []
        var request = events
        request.eachEvent = { found.append(ListedEvent(detail: $0, path: $1)) }
        let totals = try request.answer(from: source)
        if events.isOfOneEvent, found.isEmpty {
            throw RequestError(.notFound, "no event has that id.", inputs: totals.inputs)
        }
        return EventListAnswer(
            events: found, subject: subject, mayHaveMore: found.count == events.limit, totals: totals)
    }

    private var subject: EventListAnswer.Subject {
        if events.isOfOneEvent { return .event }
        return events.isOfOneInstall ? .install : .search
    }
}

/// One event, with all its threads.
package struct OneEventRequest: Request {
    package static let operands: [String] = ["event"]
    package static let parameters: [Parameter] = []

    private let list: EventListRequest

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        list = try EventListRequest(given, extent: extent)
    }

    package func answer(from source: any ReportSource) throws -> EventListAnswer { try list.answer(from: source) }
}

package struct ListedEvent: Sendable {
    package let detail: EventDetail
    package let path: String
}

package struct EventListAnswer: Answer {
    package enum Subject: Sendable { case event, install, search }

    /// Newest first.
    package let events: [ListedEvent]
    package let subject: Subject
    package let mayHaveMore: Bool
    package var totals: EventsAnswer

    package var inputs: Inputs {
        get { totals.inputs }
        set { totals.inputs = newValue }
    }
}
