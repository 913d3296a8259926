import HangarAnswers
import HangarPipeline

/// A request that can be shown, with its addresses on a collector. `View.all` is the one list of them, from which the
/// collector's routes, links and forms are made.
package struct View: Sendable {
    /// Answers a request that has been read and found sound.
    package typealias Run = (Query) throws -> any Presentable

    /// In the links at the top of a page. Nil for a view that is reached from others.
    let title: String?
    /// A path that ends in a slash, other than the root, is followed by the request's one operand.
    package let pagePath: String
    package let jsonPath: String
    package let operands: [String]
    package let parameters: [Parameter]
    package let read: @Sendable (Parameters, Extent) throws(RequestError) -> Run

    private init<Asked: Request>(_ request: Asked.Type, title: String? = nil, page: String, json: String)
    where Asked.Result: Presentable {
        self.title = title
        pagePath = page
        jsonPath = json
        operands = Asked.operands
        parameters = Asked.parameters + Parameter.ownership
        read = { given, extent throws(RequestError) in
            let request = try Asked(given, extent: extent)
            return { try $0.answer(request) }
        }
    }

    package static let status = View(StatusRequest.self, title: "Status", page: "/", json: "/v1/status")
    package static let report = View(ReportRequest.self, title: "Report", page: "/report", json: "/v1/report")
    package static let events = View(EventListRequest.self, title: "Events", page: "/events", json: "/v1/events")
    package static let event = View(OneEventRequest.self, page: "/events/", json: "/v1/events/")
    package static let comparison = View(
        ComparisonRequest.self, title: "Compare", page: "/compare", json: "/v1/compare")
    package static let cause = View(CauseRequest.self, page: "/causes/", json: "/v1/causes/")
    package static let trend = View(TrendRequest.self, title: "Trend", page: "/trend", json: "/v1/trend")
    package static let marks = View(MarksRequest.self, title: "Marks", page: "/marks", json: "/v1/marks")
    package static let symbols = View(
        MissingSymbolsRequest.self, title: "Symbols", page: "/symbols", json: "/v1/symbols/missing")

    package static let all: [View] = [.status, .trend, .report, .comparison, .cause, .events, .event, .marks, .symbols]

    package var takesIDInPath: Bool { jsonPath.hasSuffix("/") }

    /// The names of its query items.
    package var itemNames: [String] { (takesIDInPath ? [] : operands) + parameters.map(\.name) }

    /// The view that a path leads to, and the id that follows it.
    package static func at(_ path: String, among paths: (View) -> String) -> (view: View, id: String?)? {
        for view in all {
            let own = paths(view)
            if view.takesIDInPath, path.hasPrefix(own) { return (view, String(path.dropFirst(own.count))) }
            if path == own { return (view, nil) }
        }
        return nil
    }
}

extension View: Equatable {
    package static func == (left: View, right: View) -> Bool { left.jsonPath == right.jsonPath }
}
