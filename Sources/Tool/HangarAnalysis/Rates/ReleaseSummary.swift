import Foundation
import HangarModel

/// How one release fares, by the metric payloads of one source.
package struct ReleaseSummary: Sendable {
    package struct Exit: Equatable, Sendable {
        package let reason: ExitReason
        package let count: UInt64
        package let perForegroundHour: Double?
    }

    package let release: Release
    package let source: Source
    /// Those that show use. One that only reads the disk adds its figures, and is not counted.
    package let payloads: Int
    package let payloadsSpanningVersions: Int
    package let foregroundHours: Double?
    package let metrics: [Metric: Statistic]
    /// For a release with few payloads, what each figure is at least, with 95% confidence and whatever its distribution.
    let floors: [Metric: Statistic]
    /// Commonest first. The foreground or the background is absent if no payload gave its exits.
    package let exits: [Visibility: [Exit]]
    package let signposts: [SignpostSummary]
    package let signpostWarnings: [String]
    package let caveats: [Caveat]
    /// How many diagnostics there are. Apple samples them, so they give no rate.
    package let events: [Kind: Int]

    /// One hang or exit can come from two sources, so the figures are those of the first source that has any.
    package init(_ release: Release, groups: [(key: GroupKey, value: MetricSums)], events: [Kind: Int] = [:]) {
        let sources = Source.allCases.filter { source in groups.contains { $0.key.context.source == source } }
        let inUse = sources.first { source in
            groups.contains { $0.key.context.source == source && $0.value.payloads > 0 }
        }
        let source = inUse ?? sources.first ?? .metrickit
        let own = groups.filter { $0.key.context.source == source }
        let totals = own.reduce(into: MetricSums()) { $0.add($1.value) }
        let sums = totals.own

        self.release = release
        self.source = source
        self.events = events
        payloads = totals.payloads
        payloadsSpanningVersions = own.filter(\.key.spansVersions).reduce(0) { $0 + $1.value.payloads }
        foregroundHours = sums[.metric(.foregroundTime)].map { $0.sum.double / 3600 }

        let pooledHangRate = sums[.hangTime].map { $0.sum.share(of: sums[.hangForegroundTime]?.sum ?? .zero) * 3600 }
        // By the Dvoretzky-Kiefer-Wolfowitz inequality, chance puts at most this share of the values too high.
        let chance = (log(20) / Double(2 * max(payloads, 1))).squareRoot()
        var metrics: [Metric: Statistic] = [:]
        var floors: [Metric: Statistic] = [:]
        for metric in Metric.stored {
            guard let values = sums[.metric(metric)] else { continue }
            metrics[metric] = Statistic(values, mean: metric == .hangRate ? pooledHangRate : nil)
            if payloads < Self.fewPayloads { floors[metric] = Statistic(values.zeroingLargest(chance)) }
        }
        self.metrics = metrics
        self.floors = floors

        var exits: [Visibility: [Exit]] = [:]
        for side in Visibility.allCases { exits[side] = Self.exits(side, in: sums) }
        self.exits = exits
        signposts = totals.signposts.map(SignpostSummary.init).sorted {
            ($0.category, $0.name) < ($1.category, $1.name)
        }
        signpostWarnings = SignpostSummary.warnings(signposts)
        caveats = (source == .sentry ? [.sessions] : []) + Caveat.all(in: sums)
    }

    private static func exits(_ side: Visibility, in sums: SeriesSums) -> [Exit]? {
        guard let seconds = sums[.exitTime(side)]?.sum.double else { return nil }
        let exits = ExitReason.allCases.compactMap { reason -> Exit? in
            let timed = sums[.exits(side, reason, isTimed: true)]?.count
            let untimed = sums[.exits(side, reason, isTimed: false)]?.count
            guard timed != nil || untimed != nil else { return nil }
            let count = (timed ?? 0).saturating(plus: untimed ?? 0)
            let hasRate = seconds > 0 && (timed ?? 0 > 0 || count == 0)
            return Exit(
                reason: reason, count: count, perForegroundHour: hasRate ? Double(timed ?? 0) / (seconds / 3600) : nil)
        }
        return exits.sorted { ($1.count, $0.reason.rawValue) < ($0.count, $1.reason.rawValue) }
    }
}

extension ReleaseSummary {
    /// With fewer than this, a release's figures may well be chance.
    package static let fewPayloads: Int = 30
    /// Fewer than this cannot speak for an app beside a release that has many.
    static let leastPayloads: Int = 5

    /// Its metric payloads and diagnostics together.
    package var reports: Int { events.values.reduce(payloads, +) }

    /// The plain mean of a figure that comparisons judge. Nil where no payload gives it.
    package func rate(of measure: CohortTotals.Measure) -> Double? {
        if let metric = measure.metric { return metrics[metric]?.mean }
        return exitRate { side, reason in
            measure == .exit(side, reason) || measure == .exits(Termination(statedReason: reason).kind)
        }
    }

    /// Some of the exits that are not normal, for each foreground hour.
    package func exitRate(where counts: (Visibility, ExitReason) -> Bool) -> Double? {
        guard !exits.isEmpty, foregroundHours ?? 0 > 0 else { return nil }
        let rates = Visibility.allCases.flatMap { side in
            exits[side, default: []].filter { $0.reason != .normal && counts(side, $0.reason) }.map(\.perForegroundHour)
        }
        return rates.contains(nil) ? nil : rates.reduce(0) { $0 + ($1 ?? 0) }
    }

    /// Whether any metric payload came from it, be it one that only reads the disk.
    package var hasMetrics: Bool { payloads > 0 || !metrics.isEmpty }
}

extension [ReleaseSummary] {
    /// Those whose figures can stand for their app: not a build with a payload or two, unless none has many more.
    package var representative: [ReleaseSummary] {
        let most = map(\.payloads).max() ?? 0
        return filter { $0.payloads >= ReleaseSummary.leastPayloads || $0.payloads * 2 >= most }
    }
}
