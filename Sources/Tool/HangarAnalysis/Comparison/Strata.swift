import HangarModel

/// The two releases' cells, sorted into groups of like devices.
struct Strata {
    /// A class, since each is copied into many lists.
    final class Entry: Sendable {
        let key: GroupKey
        let cell: CohortTotals.Cell

        init(key: GroupKey, cell: CohortTotals.Cell) {
            self.key = key
            self.cell = cell
        }

        var day: Day? { key.day }
    }

    /// One device model on one major version of its system. Nothing is pooled beyond that.
    private struct Family: Hashable {
        let source: Source
        let device: String?
        let platform: String?
        let major: Int?

        var sortKey: String { "\(device ?? "?")\0\(platform ?? "?")\0\(major ?? -1)" }
    }

    let releases: Pair<[Release]>
    /// The same cells by day, for the figures that a comparison may ask about. Empty until `arrangeByDay()`.
    private(set) var fleetDays = FleetDays([], measures: [])
    var installs: InstallSample?
    /// For each source, its families; for each of those, its exact OS versions. The order is fixed, as sums need.
    private let families: [Source: [[Pair<[Entry]>]]]
    private var omitted: [CohortTotals.Measure: Set<GroupKey>] = [:]

    init(_ cohorts: CohortTotals, releases: Pair<[Release]>) {
        var found: [Family: [String: Pair<[Entry]>]] = [:]
        for (key, cell) in cohorts.cells {
            let context: Context = key.context
            let isBase: Bool = releases.base.contains(context.release)
            guard isBase || releases.candidate.contains(context.release) else { continue }
            let family = Family(
                source: context.source, device: context.device, platform: context.os?.platform, major: context.os?.major
            )
            let side: WritableKeyPath<Pair<[Entry]>, [Entry]> = isBase ? \.base : \.candidate
            found[family, default: [:]][context.os?.number ?? "", default: Pair([], [])][keyPath: side].append(
                Entry(key: key, cell: cell))
        }
        self.releases = releases
        families = found.sorted { $0.key.sortKey < $1.key.sortKey }.reduce(into: [:]) { families, entry in
            families[entry.key.source, default: []].append(entry.value.sorted { $0.key < $1.key }.map(\.value))
        }
    }

    mutating func arrangeByDay() {
        let all = measures + [.longHangs] + Kind.countedExits.map { .exits($0) }
        let cells = Source.allCases.flatMap { entries(of: $0).both.joined().map { (key: $0.key, value: $0.cell) } }
        fleetDays = FleetDays(FleetDays.cells(of: cells, measures: all), measures: all)
    }

    func omittedCells(of measure: CohortTotals.Measure) -> Set<GroupKey> { omitted[measure] ?? [] }

    func families(of source: Source, for measure: CohortTotals.Measure) -> [[Pair<[Entry]>]] {
        let all: [[Pair<[Entry]>]] = families[source] ?? []
        guard let cells = omitted[measure] else { return all }
        return all.map { $0.map { $0.map { $0.filter { !cells.contains($0.key) } } } }
    }

    /// The same without some cells, for one figure and for the rate by which its causes are judged.
    func omitting(_ outliers: Outliers, from measure: CohortTotals.Measure) -> Strata {
        var rest: Strata = self
        rest.omitted[measure] = outliers.cells
        if measure == .metric(.hangRate) {
            rest.omitted[.longHangs] = outliers.cells
        } else if case .exit(_, let reason) = measure {
            rest.omitted[.exits(Termination(statedReason: reason).kind), default: []].formUnion(outliers.cells)
        }
        return rest
    }

    /// What to compare, with the hang rate first.
    var measures: [CohortTotals.Measure] {
        let cells: [CohortTotals.Cell] = Source.allCases.flatMap { entries(of: $0).both.joined().map(\.cell) }
        let metrics: [CohortTotals.Measure] = CohortTotals.Measure.metrics.map { .metric($0) }.filter { measure in
            measure.metric == .hangRate || cells.contains { $0.use(of: measure).payloads > 0 }
        }
        let exits: [CohortTotals.Measure] = Visibility.allCases.flatMap { side in
            ExitReason.allCases.map { .exit(side, $0) }
        }
        let seen = exits.filter { measure in
            let series = CohortTotals.MeasureSeries(measure)
            return cells.contains { $0.amount(in: series).payloads > 0 }
        }
        // With one reason for crashing, that reason's rate is the crash rate.
        return metrics + (seen.count { $0.kind == .crash } > 1 ? [.exits(.crash)] : []) + seen
    }

    /// The first source that gives a figure for both sides, or else for either.
    func source(of measure: CohortTotals.Measure) -> Source? {
        source { $0.use(of: measure).payloads > 0 }
    }

    func side(_ side: KeyPath<Pair<[Entry]>, [Entry]>, named name: String, releases: [Release], summary: Summary)
        -> Comparison.Side
    {
        let own: [Source: [Entry]] = Dictionary(
            uniqueKeysWithValues: Source.allCases.map { ($0, self.entries(of: $0)[keyPath: side]) })
        let sources: [Source] = [source { $0.payloads > 0 }].compactMap(\.self) + Source.allCases
        let entries: [Entry] = sources.lazy.compactMap { own[$0] }.first { !$0.isEmpty } ?? []
        return Comparison.Side(
            name: name, releases: releases, summaries: summary.releases.filter { releases.contains($0.release) },
            payloads: entries.reduce(0) { $0 + $1.cell.payloads },
            payloadsSpanningVersions: entries.reduce(0) { $0 + $1.cell.payloadsSpanningVersions },
            undatedPayloads: entries.reduce(0) { $0 + ($1.day == nil ? $1.cell.payloads : 0) },
            days: Set(entries.filter { $0.cell.payloads > 0 }.compactMap(\.day)).count)
    }

    private func source(where counts: (CohortTotals.Cell) -> Bool) -> Source? {
        let sides: [Int] = Source.allCases.map { source in
            let strata: [Pair<[Entry]>] = Array((families[source] ?? []).joined())
            return [\Pair<[Entry]>.base, \.candidate].count { side in
                strata.contains { $0[keyPath: side].contains { counts($0.cell) } }
            }
        }
        return (sides.firstIndex(of: 2) ?? sides.firstIndex(of: 1)).map { Source.allCases[$0] }
    }

    func entries(of source: Source) -> Pair<[Entry]> {
        let strata: [Pair<[Entry]>] = Array((families[source] ?? []).joined())
        return Pair(strata.flatMap(\.base), strata.flatMap(\.candidate))
    }
}
