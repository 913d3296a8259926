import Foundation
import HangarModel

/// A metric over many payloads.
package struct Statistic: Equatable, Sendable {
    package let p50: Double
    package let p90: Double
    package let mean: Double
    /// Payloads or, for a histogram, the launches or hangs in them.
    package let count: UInt64

    init?(_ distribution: Distribution, mean: Double? = nil) {
        guard let values = distribution.percentiles([0.5, 0.9]) else { return nil }
        (p50, p90, count) = (values[0], values[1], distribution.count)
        self.mean = mean ?? distribution.mean
    }
}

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
    /// Commonest first. A side that no payload gave is absent.
    package let exits: [Visibility: [Exit]]
    package let signposts: [SignpostSummary]
    package let signpostWarnings: [String]
    package let caveats: [Caveat]
    /// How many diagnostics there are. Apple samples them, so they give no rate.
    package let events: [Kind: Int]

    package init(_ release: Release, source: Source, totals: MetricTotals, events: [Kind: Int] = [:]) {
        self.release = release
        self.source = source
        self.events = events
        payloads = totals.payloads
        payloadsSpanningVersions = totals.payloadsSpanningVersions
        foregroundHours = totals.distributions[.foregroundTime].map { $0.sum.double / 3600 }
        metrics = totals.distributions.reduce(into: [:]) { metrics, entry in
            let pooled: Double? =
                entry.key == .hangRate ? totals.hangTime.share(of: totals.hangForegroundTime) * 3600 : nil
            metrics[entry.key] = Statistic(entry.value, mean: pooled)
        }
        // By the Dvoretzky-Kiefer-Wolfowitz inequality, chance puts at most this share of the values too high.
        let chance = (log(20) / Double(2 * max(totals.payloads, 1))).squareRoot()
        let isFew = totals.payloads < Self.fewPayloads
        floors = isFew ? totals.distributions.compactMapValues { Statistic($0.zeroingLargest(chance)) } : [:]
        exits = totals.exits.mapValues { exits in
            let hours: Double = exits.foregroundTime.double / 3600
            return exits.counts.map { reason, count in
                let timed: UInt64 = exits.timedCounts[reason] ?? 0
                let rate: Double? = hours > 0 && (timed > 0 || count == 0) ? Double(timed) / hours : nil
                return Exit(reason: reason, count: count, perForegroundHour: rate)
            }.sorted { ($1.count, $0.reason.rawValue) < ($0.count, $1.reason.rawValue) }
        }
        signposts = totals.signposts.map(SignpostSummary.init).sorted {
            ($0.category, $0.name) < ($1.category, $1.name)
        }
        signpostWarnings = SignpostSummary.warnings(signposts)
        caveats = Caveat.all(in: totals)
    }
}

extension Metric {
    /// The word that Xcode's Organizer has for a value. Apple rates only the two hitch rates.
    package func rating(of value: Double) -> String? {
        switch self {
        case .scrollHitchRate: value < 5 ? "good" : value <= 10 ? "fair" : "poor"
        case .hitchRate: value <= 10 ? "good" : value <= 25 ? "warning" : value <= 50 ? "critical" : "urgent"
        default: nil
        }
    }
}

extension ReleaseSummary {
    package static let fewPayloads: Int = 30
    /// Fewer than this cannot speak for an app beside a release that has many.
    static let leastPayloads: Int = 5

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
