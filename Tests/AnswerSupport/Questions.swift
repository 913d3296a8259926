import HangarAnalysis
import HangarAnswers
import HangarPipeline
import HangarRender

extension Parameters {
    /// As a collector's address has them: `device=iPad*&by=day`.
    package init(_ items: String) {
        let pairs = items.split(separator: "&").map { $0.split(separator: "=", maxSplits: 1).map(String.init) }
        self.init(prefix: "") { name in pairs.filter { $0[0] == name }.map { $0[$0.count - 1] } }
    }
}

extension Query {
    package func report(_ items: String = "") throws -> ReportAnswer {
        try answer(ReportRequest(Parameters(items), extent: .everything))
    }

    @discardableResult
    package func show(_ items: String = "", each: @escaping (EventDetail, _ path: String) -> Void) throws
        -> EventsAnswer
    {
        var request = try EventsRequest(Parameters(items), extent: .everything)
        request.eachEvent = each
        return try answer(request)
    }
}

extension Presentable {
    /// As a terminal shows it with `--all`.
    package var text: String {
        TerminalText(usesColour: false, wrapping: .screen).text(document(for: Audience(.everything)).page)
    }

    package var html: String { HTMLPage().text(document(for: Audience(.page))) }
}
