/// The sums over many metric payloads. Its size does not grow with their number.
package struct MetricTotals: Sendable {
    package struct Exits: Sendable {
        package var counts: [ExitReason: UInt64] = [:]
        /// The exits and the foreground time of those payloads that give both.
        package var timedCounts: [ExitReason: UInt64] = [:]
        package var foregroundTime: Weight = .zero

        package init() {}
    }

    package struct SignpostName: Hashable, Sendable {
        package let category: String
        package let name: String

        package init(category: String, name: String) {
            self.category = category
            self.name = name
        }
    }

    package struct Signposts: Sendable {
        package var count: UInt64 = 0
        /// How often it was logged in payloads that time it, which is what `durations.count` can be held against.
        package var timedCount: UInt64 = 0
        package var durations: Distribution = Distribution()
        package var cpuTime: Distribution = Distribution()
        package var diskWrites: Distribution = Distribution()
        package var averageMemory: Distribution = Distribution()
        package var hitchRate: Distribution = Distribution()

        package init() {}
    }

    /// Those that show use.
    package var payloads: Int = 0
    package var payloadsSpanningVersions: Int = 0
    package var distributions: [Metric: Distribution] = [:]
    /// The hang time and the foreground time of those payloads that give both.
    package var hangTime: Weight = .zero
    package var hangForegroundTime: Weight = .zero
    package var exits: [Visibility: Exits] = [:]
    package var signposts: [SignpostName: Signposts] = [:]

    package init() {}

    package mutating func add(_ metrics: Metrics) {
        if metrics.showsUse {
            payloads += 1
            if metrics.spansVersions { payloadsSpanningVersions += 1 }
        }
        for (metric, value) in metrics.values { distributions[metric, default: Distribution()].add(value) }
        for (metric, buckets) in metrics.histograms { distributions[metric, default: Distribution()].add(buckets) }
        let foreground: Double? = metrics.values[.foregroundTime]
        if let seconds = metrics.hangTime, let hours = metrics.foregroundHours {
            distributions[.hangRate, default: Distribution()].add(seconds / hours)
            hangTime += Weight(seconds)
            hangForegroundTime += Weight(hours * 3600)
        }
        for (visibility, counts) in metrics.exits { exits[visibility, default: Exits()].add(counts, foreground) }
        for signpost in metrics.signposts {
            signposts[SignpostName(category: signpost.category, name: signpost.name), default: Signposts()].add(
                signpost)
        }
    }
}

extension MetricTotals.Exits {
    fileprivate mutating func add(_ exits: [ExitReason: UInt64], _ foreground: Double?) {
        foregroundTime += Weight(foreground ?? 0)
        for (reason, count) in exits {
            counts[reason, default: 0].add(saturating: count)
            if foreground != nil { timedCounts[reason, default: 0].add(saturating: count) }
        }
    }
}

extension MetricTotals.Signposts {
    fileprivate mutating func add(_ signpost: Signpost) {
        count.add(saturating: signpost.count)
        if let buckets = signpost.durations {
            timedCount.add(saturating: signpost.count)
            durations.add(buckets)
        }
        if let value = signpost.cpuTime { cpuTime.add(value) }
        if let value = signpost.diskWrites { diskWrites.add(value) }
        if let value = signpost.averageMemory { averageMemory.add(value) }
        if let value = signpost.hitchRate { hitchRate.add(value) }
    }
}

extension Distribution {
    fileprivate mutating func add(_ buckets: [Bucket]) {
        for bucket in buckets { add(bucket.midpoint, count: bucket.count) }
    }
}
