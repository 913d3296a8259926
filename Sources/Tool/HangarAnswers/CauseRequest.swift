import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRepository

/// One cause: its callers, lines, releases, devices, days and advice.
package struct CauseRequest: Request {
    package static let operands: [String] = ["id"]
    package static let parameters: [Parameter] = Parameter.filters + [.by]

    private static let eventsOnPage: Int = 10
    /// The code is looked up for this many of a function's kinds and apps.
    private static let mostLookUps: Int = 6

    private let id: CauseID
    private let scope: Scope
    private let extent: Extent

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        id = try CauseID(given["id"].last ?? "", prefix: given.prefix)
        scope = Scope(filter: try given.filter(), slicing: try given.slicing())
        self.extent = extent
    }

    package func answer(from source: any ReportSource) throws -> CauseAnswer {
        let marks = MarkReader(source, until: scope.filter.until)
        let standings = try marks.standings()
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { slicing in
            var groupings = Groupings()
            groupings.events = extent == .page ? .causesAndGraphs : .causes
            groupings.eventGrouping = Grouping(Graphs.dimensions + [.day] + [slicing].compactMap(\.self))
            return groupings
        }
        let details = try id.details(in: aggregate)
        var answer = CauseAnswer(details: details, inputs: aggregate.inputs)
        answer.slicing = scope.slicing.map { Slicing(dimension: $0, foldedValues: aggregate.foldedValues) }
        answer.standing = standings.first { $0.id == details[0].cause.id }
        if let lookUp = source.annotations.code {
            for detail in details.filter({ !$0.cause.group.isSimulated }).prefix(Self.mostLookUps) {
                guard let question = try CodeReader(reader: marks).question(about: detail) else { continue }
                answer.code[detail.cause.group] =
                    answer.code.values.first { $0.question == question } ?? lookUp(question)
            }
        }
        if extent == .page {
            try source.addStacks(to: aggregate.fold, matching: scope.filter, of: details)
            answer.graphs = Graphs(of: [], in: aggregate.fold)
            var search = EventSearch()
            search.causes = details
            search.limit = Self.eventsOnPage
            var latest: [ListedEvent] = []
            try source.forEachEvent(matching: scope.filter, search, in: aggregate.fold) { event, path in
                latest.append(ListedEvent(detail: EventDetail(event, table: aggregate.fold.table), path: path))
            }
            answer.latestEvents = latest
        }
        return answer
    }
}

package struct CauseAnswer: Answer {
    /// One for each kind and app that the function has a part in. There is always one.
    package let details: [CauseDetail]
    package var inputs: Inputs
    package var slicing: Slicing?
    package var graphs = Graphs()
    package var standing: Standing?
    /// Empty unless a repository was given.
    package var code: [Group: CodeAnswer] = [:]
    /// Newest first. Only a page has them.
    package var latestEvents: [ListedEvent] = []
}

/// A cause's id, or enough of its start.
struct CauseID {
    private let digits: String
    private let prefix: String

    init(_ text: String, prefix: String) throws(RequestError) {
        guard (6...16).contains(text.count), text.allSatisfy(\.isHexDigit) else {
            throw RequestError(.mistake, "give a cause's id: 6 to 16 hex digits, as a report prints them.")
        }
        digits = text.lowercased()
        self.prefix = prefix
    }

    func starts(_ id: String) -> Bool { id.hasPrefix(digits) }

    func details(in aggregate: Aggregate) throws(RequestError) -> [CauseDetail] {
        try details(in: aggregate.fold, inputs: aggregate.inputs)
    }

    /// Throws if the digits start no id, or several.
    func details(in fold: Fold, inputs: Inputs? = nil) throws(RequestError) -> [CauseDetail] {
        let details = fold.details(idPrefix: digits)
        let ids = Set(details.map(\.cause.id)).sorted()
        guard ids.count < 2 else {
            throw RequestError(.mistake, "\(digits) starts several ids: \(ids.joined(separator: ", ")).")
        }
        guard ids.isEmpty else { return details }
        let advice =
            "Are the symbols, \(prefix)mine, \(prefix)not-mine and the filters the same as for the report? An id changes when its symbols arrive."
        throw RequestError(.notFound, "these reports have no cause \(digits). \(advice)", inputs: inputs)
    }
}
