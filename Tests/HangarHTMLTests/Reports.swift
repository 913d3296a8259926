import AnswerSupport
import Foundation
import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarRender

@testable import HangarPipeline

/// Gathers hangs and days of use, and names their frames. Stacks are functions of Shop, outermost first.
final class Reports: SymbolSource, ReportSource {
    var inputs = Inputs()
    var isReversed = false
    var app = "shop"
    var device = "iPhone15,2"
    var source = Source.metrickit
    private(set) var events: [Event] = []
    private(set) var days: [Metrics] = []
    private var names: [String] = []
    private var offsets: [String: Int] = [:]

    func binaryName(for id: BuildID) -> String? { "Shop" }

    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        offsets.map { [Symbol(function: names[Int($0)], module: nil, file: "/src/\(names[Int($0)]).swift", line: 7)] }
    }

    private func context(_ version: String, isSimulated: Bool = false) -> Context {
        Context(
            source: source, release: Release(app: app, version: version, isSimulated: isSimulated), device: device,
            os: OSVersion("iOS 18.5"))
    }

    func add(
        _ stack: [String], kind: Kind = .hang, seconds: Double? = 1, version: String = "1", times: Int = 1,
        isSimulated: Bool = false
    ) {
        let frames = stack.map { name in
            if offsets[name] == nil {
                offsets[name] = names.count
                names.append(name)
            }
            return Frame(binary: 0, offset: UInt64(offsets[name] ?? 0))
        }
        var event = Event(kind: kind, context: context(version, isSimulated: isSimulated))
        event.duration = seconds
        event.binaries = [Binary(name: "Shop", id: BuildID(high: 1, low: 1))]
        event.threads = [CallTree(innermostFirst: frames.reversed(), samples: 1)]
        events += Array(repeating: event, count: times)
    }

    /// Days of one hour each, whose hang seconds vary around `hangRate`. With none, the hang rate is unknown.
    func addDays(_ count: Int, version: String, hangRate: UInt64?) {
        for index in 0..<count {
            var day = Metrics(context: context(version), date: 0)
            day.values = [.foregroundTime: 3600, .peakMemory: 2e8 + Double(index)]
            day.histograms[.hangDuration] = hangRate.map {
                [Bucket(start: 0.5, end: 1.5, count: $0 - 1 + UInt64(index % 2 * 2))]
            }
            days.append(day)
        }
    }

    var causes: [Cause] {
        get throws { try ReportRequest(Parameters(""), extent: .everything).answer(from: self).summary.causes }
    }

    func report(_ items: String = "") throws -> String { try page(ReportRequest.self, Parameters(items)) }

    func cause(_ id: String) throws -> String { try page(CauseRequest.self, Parameters("id=\(id)")) }

    func eventList() throws -> String { try page(EventListRequest.self, Parameters("")) }

    func comparison(_ base: String = "1", _ candidate: String = "2") throws -> String {
        try page(
            ComparisonRequest.self, Parameters(prefix: "") { ["base": [base], "candidate": [candidate]][$0] ?? [] })
    }

    private func page<Asked: Request>(_ request: Asked.Type, _ given: Parameters) throws -> String
    where Asked.Result: Presentable {
        var answer = try Asked(given, extent: .page).answer(from: self)
        answer.inputs = inputs
        return answer.html
    }

    // MARK: ReportSource

    func publishedFigures() -> [PublishedFigures] { [] }

    let storedSymbols: [StoredSymbols] = []
    let annotations = Annotations()

    func history() -> ReleaseHistory { ReleaseHistory() }

    func labelKeys() -> [String] { [] }

    func installDays(matching filter: Filter, in lots: InstallLots) -> [InstallDay] { [] }

    func aggregate(_ filter: Filter, groupBy groupings: Groupings) throws -> Aggregate {
        let pass = FilePass(filter, groupings, table: SiteTable(symbols: self))
        let fingerprint = Report.Fingerprint(high: 0, low: 0)
        let all =
            days.map { Report(fingerprint: fingerprint, metrics: $0) }
            + events.map { Report(fingerprint: fingerprint, events: [$0]) }
        for report in isReversed ? all.reversed() : all { try pass.add(report) { _ in true } }
        return try pass.finish(notes: Inputs(), history: history())
    }

    func addStacks(to fold: Fold, matching filter: Filter, of causes: [CauseDetail]?) {}

    func forEachEvent(matching filter: Filter, _ search: EventSearch, in fold: Fold, _ body: (Event, String) -> Void) {
        for event in events { body(event, "") }
    }
}

/// The data of one flame graph on a page.
struct Graph: Decodable {
    struct Difference: Decodable { let weights: [Double] }

    let unit: String
    let names: [String]
    let roles: [String]
    let labels: [Int]
    let weights: [Double]
    let difference: Difference?

    /// Base and candidate, or the one weight of a plain graph.
    func weights(of name: String) -> [Double] {
        guard let frame = labels.firstIndex(where: { names[$0] == name }) else { return [] }
        return [difference?.weights[frame], weights[frame]].compactMap(\.self)
    }
}

extension String {
    func occurrences(of text: String) -> Int { components(separatedBy: text).count - 1 }

    func parts(from start: String, to end: String) -> [String] {
        components(separatedBy: start).dropFirst().map { $0.components(separatedBy: end)[0] }
    }

    /// A page without its styles and script.
    var content: String { parts(from: "<main>", to: "</main>").joined() }

    func graphs() throws -> [Graph] {
        try parts(from: #"<script type="application/json">"#, to: "</script>").map {
            try JSONDecoder().decode(Graph.self, from: Data($0.utf8))
        }
    }
}
