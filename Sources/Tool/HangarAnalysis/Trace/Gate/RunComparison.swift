import HangarModel

/// Whether a candidate's runs are worse than a base's. docs/reference/gate.md has the method.
package struct RunComparison: Sendable {
    /// Why it cannot vouch for the candidate.
    package enum Gap: String, Sendable {
        case noBase, noCandidate
        /// The sides have no figure in common.
        case nothingShared
        /// The base has a figure that the candidate lacks, or has in another measure; or the candidate hung, and the
        /// base's hangs are unknown.
        case unlikeRuns
        case cutOff
        /// The monitor watched only a part of some run for hangs.
        case partlyWatched
        /// The recorded command crashed, or its runs ended in different ways.
        case failedRun
    }

    /// A function's time, or a view's updates.
    package struct Part: Sendable {
        package let name: String
        package let measured: RunChange
        package let change: CauseShift.Change
        package let place: FunctionShare?
    }

    /// The chances of a false alarm, which come to 4%: for each figure, for the whole time, and for all functions together.
    private static let tails: (figure: Double, time: Double, functions: Double) = (0.0012, 0.004, 0.03)
    /// A function's change counts from `leastShare` of the whole time. Where the noise is unknown, it must reach both
    /// `grossShare` of that time and `grossSamples` samples.
    private static let leastShare: Double = 0.01
    private static let grossShare: Double = 0.05
    private static let grossSamples: Double = 20
    private static let scales: [RunFigure: RunChange.Scale] = [
        .hangs: RunChange.Scale(quantum: 1, gross: 2), .hangTime: RunChange.Scale(quantum: 0.1, gross: 0.5),
        .wastedUpdates: RunChange.Scale(quantum: 1, gross: 20), .hitchRate: RunChange.Scale(quantum: 1, gross: 10),
        .updates: RunChange.Scale(quantum: 1, gross: 20),
    ]
    private static let scaleInHangs = RunChange.Scale(quantum: 0.01, gross: 0.1)

    package let tolerance: Double
    /// What was found in each run's updates.
    package let findings: Pair<[UpdateFindings]>
    package let runs: Pair<Int>
    package let figuresOfCandidate: [RunFigures]
    package private(set) var figures: [(figure: RunFigure, change: RunChange)] = []
    /// Those that the base lacks, and so could not be compared.
    package private(set) var newFigures: [RunFigure] = []
    /// Those that changed come first, by how much.
    package private(set) var functions: [Part] = []
    /// These two say where a figure moved, and have no part in the verdict.
    package private(set) var functionsInHangs: [Part] = []
    package private(set) var views: [Part] = []
    /// The unit of `time` and of the functions. Nanoseconds have become seconds.
    package private(set) var unit: Recording.WeightUnit?
    package private(set) var unnamedShare: Double = 0
    package private(set) var gap: Gap?
    /// Whether the monitor made every run, and watched for hangs in none.
    package let isUnwatched: Bool
    /// Each stack's mean time in a run, by its node in `times`.
    package private(set) var stacks: [Int: Pair<Double>] = [:]
    package let times: RunTimes

    package init(_ sides: Pair<[MeasuredRun]>, times: RunTimes, tolerance: Double) {
        self.tolerance = tolerance
        self.times = times
        runs = sides.map(\.count)
        findings = sides.map { $0.map(\.findings) }
        figuresOfCandidate = sides.candidate.map(\.figures)
        let all: [MeasuredRun] = sides.base + sides.candidate
        isUnwatched = all.allSatisfy { $0.measure.source == .monitor && $0.figures.values[.hangs] == nil }
        guard runs.base > 0, runs.candidate > 0 else {
            gap = runs.base == 0 ? .noBase : .noCandidate
            return
        }
        let isPartlyWatched: Bool = all.contains(where: \.figures.isPartlyWatched)
        for figure in RunFigure.allCases where figure != .longestHang {
            if isPartlyWatched, figure.isOfHangs { continue }
            let values: Pair<[Double]> = sides.map { $0.compactMap { $0.figures.values[figure] } }
            guard values.map(\.count) == runs, figure != .time || Self.haveLikeTimes(all) else {
                let hasHung: Bool = figure == .hangs && values.candidate.contains { $0 > 0 }
                if !values.base.isEmpty || hasHung { gap = .unlikeRuns }
                if values.base.isEmpty, !values.candidate.isEmpty { newFigures.append(figure) }
                continue
            }
            if let scale = Self.scales[figure] {
                figures.append((figure, RunChange(values, scale: scale, tail: Self.tails.figure, tolerance: tolerance)))
                if figure == .updates { views = parts(sides.map { $0.map(\.updatesByView) }, scale: scale, least: 1) }
                if figure == .hangTime {
                    functionsInHangs = parts(
                        sides.map { $0.map(\.functionsInHangs) }, scale: Self.scaleInHangs,
                        least: Self.scaleInHangs.quantum)
                }
            } else {
                compareTime(values, of: sides)
            }
        }
        if figures.isEmpty { gap = .nothingShared }
        if isPartlyWatched { gap = .partlyWatched }
        if !all.allSatisfy(\.figures.isWhole) { gap = gap ?? .cutOff }
        let endings = Set(all.map(\.figures.failure))
        if case .signal? = all[0].figures.failure { gap = .failedRun }
        if endings.count > 1 { gap = .failedRun }
    }

    /// Whether the noise between runs could be measured.
    package var knowsNoise: Bool { max(runs.base, runs.candidate) > 1 }

    package var verdict: Verdict {
        let verdicts: [Verdict] = figures.map(\.change.verdict)
        if verdicts.contains(.worse) || outweighs([.grown, .new], [.gone, .shrunk]) { return .worse }
        guard gap == nil else { return .inconclusive }
        if verdicts.contains(.better) || outweighs([.shrunk, .gone], [.new, .grown]) { return .better }
        return verdicts.allSatisfy { $0 == .same } ? .same : .inconclusive
    }

    /// A wait counts only in a hang, so a run whose hangs are unknown would seem quicker than one that waited just as long.
    private static func haveLikeTimes(_ runs: [MeasuredRun]) -> Bool {
        let knowsAllHangs: Bool = runs.allSatisfy { $0.figures.values[.hangs] != nil && !$0.figures.isPartlyWatched }
        return Set(runs.map(\.measure)).count == 1 && (knowsAllHangs || !runs.contains(where: \.hasWaitsInHangs))
    }

    /// Whether the changes in one direction are more than code that was renamed, inlined or split off: over a quarter of
    /// them must be left once the opposite changes are taken away. `these[1]` is offset by `opposite[1]`, down to zero at
    /// most, and then the whole by `opposite[0]`.
    private func outweighs(_ these: [CauseShift.Change], _ opposite: [CauseShift.Change]) -> Bool {
        let sum: (CauseShift.Change) -> Double = { change in
            functions.reduce(0) { $0 + ($1.change == change ? abs($1.measured.difference) : 0) }
        }
        let left: Double = sum(these[0]) + max(sum(these[1]) - sum(opposite[1]), 0) - sum(opposite[0])
        return left > (sum(these[0]) + sum(these[1])) / 4
    }

    private mutating func compareTime(_ values: Pair<[Double]>, of sides: Pair<[MeasuredRun]>) {
        let all: [MeasuredRun] = sides.base + sides.candidate
        let whole: Double = (values.base + values.candidate).reduce(0, +) / Double(all.count)
        let quantum: Double = all.map(\.quantum).max() ?? 0
        let scale = RunChange.Scale(quantum: quantum, gross: max(whole * Self.grossShare, quantum * Self.grossSamples))
        unit = all[0].measure.unit
        unnamedShare = whole > 0 ? all.reduce(0) { $0 + $1.unnamed } / Double(all.count) / whole : 0
        figures.append((.time, RunChange(values, scale: scale, tail: Self.tails.time, tolerance: tolerance)))
        functions = parts(sides.map { $0.map(\.functions) }, scale: scale, least: whole * Self.leastShare)
        for isCandidate in [false, true] {
            for (node, time) in sides[isCandidate: isCandidate].flatMap(\.stacks) {
                stacks[node, default: Pair(0, 0)][isCandidate: isCandidate] +=
                    time / Double(runs[isCandidate: isCandidate])
            }
        }
    }

    /// The chance of a false alarm is shared out by size, so that a thousand thin functions do not hide a large one's change.
    private func parts(_ sides: Pair<[[String: Double]]>, scale: RunChange.Scale, least: Double) -> [Part] {
        let all: [[String: Double]] = sides.base + sides.candidate
        let sums: [String: Double] = all.reduce(into: [:]) { $0.merge($1, uniquingKeysWith: +) }
        let whole: Double = sums.values.reduce(0, +)
        let parts: [Part] = sums.filter { $0.value > 0 && $0.value >= least * Double(min(runs.base, runs.candidate)) }
            .map { name, sum in
                let measured = RunChange(
                    sides.map { $0.map { $0[name] ?? 0 } }, scale: scale, tail: Self.tails.functions * sum / whole,
                    tolerance: tolerance)
                let change: CauseShift.Change =
                    switch measured.verdict {
                    case _ where abs(measured.difference) < least: .same
                    case .worse: measured.means.base > 0 ? .grown : .new
                    case .better: measured.means.candidate > 0 ? .shrunk : .gone
                    case .same, .inconclusive: .same
                    }
                return Part(name: name, measured: measured, change: change, place: times.places[name])
            }
        let rank: (Part) -> (Int, Double, String) = {
            ($0.change == .same ? 1 : 0, -abs($0.measured.difference), $0.name)
        }
        return parts.sorted { rank($0) < rank($1) }
    }
}
