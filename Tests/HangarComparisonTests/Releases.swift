import HangarAnalysis
import HangarFleet
import HangarModel
import HangarSimulation

@testable import HangarAnswers

/// Builds the reports of releases 1 and 2, and compares them.
final class Releases: SymbolSource {
    var payloads: [Metrics] = []
    var events: [Event] = []
    var withoutSymbols: Set<BuildID> = []
    private var functions: [String] = []
    private var random = SeededRandom(seed: 1)

    static func build(_ version: String, _ binary: String = "Shop") -> BuildID {
        BuildID(high: binary == "Shop" ? UInt64(version) ?? 0 : 99, low: binary == "Shop" ? 0 : 1)
    }

    /// Each payload is an hour of use. Its hang time is `hangs`, give or take half, and exactly that on average.
    func add(
        _ version: String, _ count: Int, hangs: Double = 4, device: String = "fast", os: String = "18.5", days: Int = 1,
        change: (Int, inout Metrics) -> Void = { _, _ in }
    ) {
        for index in 0..<count {
            let context = Context(
                source: .metrickit, release: Release(app: "shop", version: version), device: device, os: OSVersion(os))
            var payload = Metrics(context: context, date: Int64(index % days) * 86_400)
            let seconds = hangs * (index % 2 == 0 ? 0.5 : 1.5)
            payload.values[.foregroundTime] = 3600
            payload.histograms[.hangDuration] = [Bucket(start: seconds, end: seconds, count: 1)]
            payload.exits[.foreground] = [:]
            change(index, &payload)
            payloads.append(payload)
        }
    }

    func add(
        _ version: String, _ kind: Kind = .hang, _ causes: KeyValuePairs<String, Int>, seconds: Double = 2,
        binary: String = "Shop", device: String? = nil, os: String? = nil, under caller: String? = nil
    ) {
        if let caller, !functions.contains(caller) { functions.append(caller) }
        let callers = caller.flatMap(functions.firstIndex).map { [Frame(binary: 1, offset: UInt64($0))] } ?? []
        for (function, count) in causes {
            if !functions.contains(function) { functions.append(function) }
            var event = Event(
                kind: kind, context: Context(source: .metrickit, release: Release(app: "shop", version: version)))
            event.context.device = device
            event.context.os = os.map(OSVersion.init)
            event.duration = seconds
            event.termination = kind == .crash ? Termination(signal: 11) : nil
            event.binaries = [
                Binary(name: "UIKitCore", id: nil), Binary(name: binary, id: Self.build(version, binary)),
            ]
            let frame = Frame(binary: 1, offset: UInt64(functions.firstIndex(of: function) ?? 0))
            event.threads = [CallTree(innermostFirst: [frame] + callers + [Frame(binary: 0, offset: 0)])]
            events += repeatElement(event, count: count)
        }
    }

    func binaryName(for id: BuildID) -> String? { withoutSymbols.contains(id) ? nil : "Shop" }

    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        offsets.map { [Symbol(function: functions[Int($0)], file: "/src/Shop.swift", line: 12)] }
    }

    func shuffle() {
        payloads.shuffle(using: &random)
        events.shuffle(using: &random)
    }

    var fold: Fold {
        let fold = Fold(table: SiteTable(symbols: self))
        MetricTotals(payloads).fill(fold)
        events.forEach(fold.add)
        return fold
    }

    var summary: Summary { fold.summary }

    func compare(_ base: String = "1", _ candidate: String = "2", tolerance: Double = 0.1) throws -> Comparison {
        try Comparison(base: base, candidate: candidate, fold: fold, tolerance: tolerance)
    }
}

extension Comparison {
    func answer(budgets: [Budget.Result] = []) -> ComparisonAnswer {
        ComparisonAnswer(comparison: self, budgets: budgets, inputs: Inputs())
    }
    subscript(name: String) -> MetricComparison? { metrics.first { $0.measure.name == name } }

    var changes: [String: CauseShift.Change?] {
        Dictionary(uniqueKeysWithValues: causes.map { ($0.cause.label.title, $0.change) })
    }
}

func isClose(_ value: Double?, _ expected: Double, within margin: Double = 1e-9) -> Bool {
    value.map { abs($0 - expected) <= margin * abs(expected) } ?? false
}
