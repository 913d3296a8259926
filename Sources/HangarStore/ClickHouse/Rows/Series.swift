import HangarModel

/// One of the sums in `MetricTotals`. A payload is stored as terms, each a value and how many times it counts in a series,
/// so that one query can add up all of them.
enum Series: Hashable {
    case payloads, spanning, hangTime, hangForegroundTime
    case metric(Metric)
    case exitTime(Visibility)
    case exits(Visibility, ExitReason, isTimed: Bool)
    case signpost(MetricTotals.SignpostName, SignpostPart)

    enum SignpostPart: StoredCase {
        case count, timedCount, durations, cpuTime, diskWrites, averageMemory, hitchRate

        static let stored: [SignpostPart] = [
            .count, .timedCount, .durations, .cpuTime, .diskWrites, .averageMemory, .hitchRate,
        ]
    }

    var hasPercentiles: Bool {
        switch self {
        case .metric: true
        case .signpost(_, let part): part != .count && part != .timedCount
        default: false
        }
    }

    /// What `MetricTotals.add` adds. A term that counts no times only says that its series was there.
    static func forEachTerm(of metrics: Metrics, _ term: (Series, _ value: Double, _ times: UInt64) -> Void) {
        func histogram(_ series: Series, _ buckets: [Bucket]) {
            for bucket in buckets { term(series, bucket.midpoint, bucket.count) }
            if buckets.isEmpty { term(series, 0, 0) }
        }
        term(.payloads, 0, metrics.showsUse ? 1 : 0)
        if metrics.spansVersions, metrics.showsUse { term(.spanning, 0, 1) }
        for (metric, value) in metrics.values { term(.metric(metric), value, 1) }
        for (metric, buckets) in metrics.histograms { histogram(.metric(metric), buckets) }
        if let seconds = metrics.hangTime, let hours = metrics.foregroundHours {
            term(.metric(.hangRate), seconds / hours, 1)
            term(.hangTime, seconds, 1)
            term(.hangForegroundTime, hours * 3600, 1)
        }
        let foreground: Double? = metrics.values[.foregroundTime]
        for (visibility, counts) in metrics.exits {
            term(.exitTime(visibility), foreground ?? 0, 1)
            for (reason, count) in counts { term(.exits(visibility, reason, isTimed: foreground != nil), 0, count) }
        }
        for signpost in metrics.signposts {
            let name: MetricTotals.SignpostName = MetricTotals.SignpostName(
                category: signpost.category, name: signpost.name)
            term(.signpost(name, signpost.durations == nil ? .count : .timedCount), 0, signpost.count)
            if let buckets = signpost.durations { histogram(.signpost(name, .durations), buckets) }
            if let value = signpost.cpuTime { term(.signpost(name, .cpuTime), value, 1) }
            if let value = signpost.diskWrites { term(.signpost(name, .diskWrites), value, 1) }
            if let value = signpost.averageMemory { term(.signpost(name, .averageMemory), value, 1) }
            if let value = signpost.hitchRate { term(.signpost(name, .hitchRate), value, 1) }
        }
    }

    /// Puts the sum of all this series' terms in its place.
    func put(_ terms: Distribution, in totals: inout MetricTotals) {
        switch self {
        case .payloads: totals.payloads = Int(clamping: terms.count)
        case .spanning: totals.payloadsSpanningVersions = Int(clamping: terms.count)
        case .hangTime: totals.hangTime = terms.sum
        case .hangForegroundTime: totals.hangForegroundTime = terms.sum
        case .metric(let metric): totals.distributions[metric] = terms
        case .exitTime(let visibility):
            totals.exits[visibility, default: MetricTotals.Exits()].foregroundTime = terms.sum
        case .exits(let visibility, let reason, let isTimed):
            var exits: MetricTotals.Exits = totals.exits[visibility] ?? MetricTotals.Exits()
            exits.counts[reason, default: 0].add(saturating: terms.count)
            if isTimed { exits.timedCounts[reason] = terms.count }
            totals.exits[visibility] = exits
        case .signpost(let name, let part):
            var sums: MetricTotals.Signposts = totals.signposts[name] ?? MetricTotals.Signposts()
            if !hasPercentiles { sums.count.add(saturating: terms.count) }
            switch part {
            case .count: break
            case .timedCount: sums.timedCount = terms.count
            case .durations: sums.durations = terms
            case .cpuTime: sums.cpuTime = terms
            case .diskWrites: sums.diskWrites = terms
            case .averageMemory: sums.averageMemory = terms
            case .hitchRate: sums.hitchRate = terms
            }
            totals.signposts[name] = sums
        }
    }
}

/// A series of one source's account of one release.
struct AccountSeries: Hashable {
    let account: Context
    let series: Series
}

extension Packer {
    mutating func series(_ label: AccountSeries) {
        context(label.account)
        switch label.series {
        case .payloads: count(0)
        case .spanning: count(1)
        case .hangTime: count(2)
        case .hangForegroundTime: count(3)
        case .metric(let metric):
            count(4)
            code(metric)
        case .exitTime(let visibility):
            count(5)
            code(visibility)
        case .exits(let visibility, let reason, let isTimed):
            count(6)
            code(visibility)
            code(reason)
            flag(isTimed)
        case .signpost(let name, let part):
            count(7)
            text(name.category)
            text(name.name)
            code(part)
        }
    }
}

extension Unpacker {
    mutating func series() -> AccountSeries {
        let (account, tag): (Context, Int) = (context(), count())
        require(tag <= 7)
        let series: Series =
            switch tag {
            case 0: .payloads
            case 1: .spanning
            case 2: .hangTime
            case 3: .hangForegroundTime
            case 4: .metric(code())
            case 5: .exitTime(code())
            case 6: .exits(code(), code(), isTimed: flag())
            default: .signpost(MetricTotals.SignpostName(category: text(), name: text()), code())
            }
        return AccountSeries(account: account, series: series)
    }
}
