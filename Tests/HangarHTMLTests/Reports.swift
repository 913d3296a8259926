import Foundation
import HangarAnalysis
import HangarModel
import HangarRender

/// Gathers hangs and days of use, and names their frames. Stacks are functions of Shop, outermost first.
final class Reports: SymbolSource {
    var app = "shop"
    var device = "iPhone15,2"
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
            source: .metrickit, release: Release(app: app, version: version, isSimulated: isSimulated), device: device,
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

    func fold(reversed: Bool = false) -> Fold {
        let fold = Fold(table: SiteTable(symbols: self))
        for event in reversed ? events.reversed() : events { fold.add(event) }
        for day in reversed ? days.reversed() : days { fold.add(day) }
        return fold
    }

    func report(inputs: Inputs = Inputs()) -> String { HTML.report(fold(), inputs: inputs) }

    func comparison(_ base: String = "1", _ candidate: String = "2", reversed: Bool = false) throws -> String {
        let fold = fold(reversed: reversed)
        fold.cohorts = days.reduce(into: CohortTotals()) { $0.add($1) }
        let comparison = try Comparison(base: base, candidate: candidate, fold: fold, tolerance: 0.1)
        return HTML.comparison(comparison, fold: fold, inputs: Inputs())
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
