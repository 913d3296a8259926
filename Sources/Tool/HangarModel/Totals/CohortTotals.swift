/// The sums that a comparison needs, for each context and day. They come out the same in any order of payloads.
package struct CohortTotals: Equatable, Sendable {
    /// A comparison holds like devices against each other, and allows for those that report on many days.
    package static let dimensions: [ReportDimension] = [.release, .day, .device, .os]

    package private(set) var cells: [GroupKey: Cell] = [:]

    package init() {}

    /// From groups that have the series of `SeriesChoice.cohort`.
    package init(_ groups: [GroupKey: MetricSums]) {
        cells.reserveCapacity(groups.count)
        for (key, sums) in groups {
            let payloads = Int(clamping: sums.own[.payloads]?.count ?? 0)
            guard payloads > 0 else { continue }
            let place = GroupKey(context: key.context, day: key.day)
            if key.spansVersions {
                cells[place, default: Cell()].payloadsSpanningVersions = payloads
            } else {
                cells[place, default: Cell()].take(sums.own, payloads: payloads)
            }
        }
    }
}

extension CohortTotals {
    /// A figure that is one total over another: an amount, such as hang time, over use, such as foreground time.
    package enum Measure: Hashable, Sendable {
        case metric(Metric)
        case exit(Visibility, ExitReason)
        /// The exits, foreground and background, that diagnostics of this kind describe.
        case exits(Kind)
        /// The part of the hang rate that is in hangs of 1 s or more, which are the only ones that MetricKit has stacks of.
        case longHangs

        package static let metrics: [Metric] = Metric.allCases.filter(\.traits.isCompared)

        /// Its key in JSON and in budgets: `hangRate` or `exits.foreground.watchdog`.
        package var name: String {
            switch self {
            case .metric(let metric): metric.rawValue
            case .exit(let visibility, let reason): "exits.\(visibility.rawValue).\(reason.rawValue)"
            case .exits(let kind): "exits.\(kind.rawValue)"
            case .longHangs: "longHangRate"
            }
        }

        /// Nil for exits, which are counted per foreground hour.
        package var metric: Metric? {
            switch self {
            case .metric(let metric): metric
            case .longHangs: .hangRate
            case .exit, .exits: nil
            }
        }

        /// The kind of diagnostic that describes what it counts.
        package var kind: Kind? {
            switch self {
            case .metric(.hangRate), .longHangs: .hang
            case .metric(.launchTime): .launch
            case .metric: nil
            case .exit(_, let reason): Termination(statedReason: reason).kind
            case .exits(let kind): kind
            }
        }

        /// Turns amount over use into the figure's own unit. The sums hold megabytes and seconds, since squared bytes
        /// would pass the range of a `Weight` and squared hours would fall below its resolution.
        package var scale: Double {
            guard let metric, metric != .hangRate else { return 3600 }
            return metric.unit == .bytes ? 1e6 : 1
        }
    }
}
