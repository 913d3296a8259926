// Every figure that comes from metric payloads is a sum. A payload is turned into terms, each of which adds a value to one
// series so many times. Files, SQLite's roll-ups and ClickHouse then all do the same thing: they add up terms by series.

/// One of the sums that are kept of metric payloads. Stores keep the numbers, so a series never gets another.
package struct Series: Hashable, Sendable {
    /// All numbers are below this.
    package static let limit: Int = 768
    private static let metrics: Range<Int> = 16..<80
    private static let firstOfCohort: Int = 256

    package let number: Int

    package init(number: Int) {
        self.number = number
    }

    /// Every metric payload counts once in this.
    package static let rows = Series(number: 0)
    /// Counts the metric payloads that show any use of the app.
    package static let payloads = Series(number: 1)
    /// The hang time and the foreground time of the payloads that give both.
    package static let hangTime = Series(number: 2)
    package static let hangForegroundTime = Series(number: 3)

    /// The foreground time of the payloads that count this side's exits.
    package static func exitTime(_ side: Visibility) -> Series { Series(number: 4 + side.code) }

    /// A signpost's own series. Its count is split by whether the payload timed it.
    package static let untimedCount = Series(number: 6)
    package static let timedCount = Series(number: 7)
    package static let durations = Series(number: 8)
    package static let averageMemory = Series(number: 9)

    /// Counts those of the rows that are states.
    package static let states = Series(number: metrics.upperBound)

    package static func metric(_ metric: Metric) -> Series { Series(number: metrics.lowerBound + metric.code) }

    /// `isTimed` says whether the payload gave its foreground time too.
    package static func exits(_ side: Visibility, _ reason: ExitReason, isTimed: Bool) -> Series {
        Series(number: 128 + side.code * 64 + (isTimed ? 32 : 0) + reason.code)
    }

    /// A comparison's use. The next series has its squares.
    static func use(of measure: CohortTotals.Measure) -> Series {
        let place =
            switch measure {
            case .exit(let side, _): side.code
            case .exits: 2
            case .longHangs: 3
            case .metric(let metric): 4 + metric.code
            }
        return Series(number: firstOfCohort + place * 2)
    }

    /// A comparison's amount. The next two series have its squares, and its products with the use.
    static func amount(of measure: CohortTotals.Measure) -> Series {
        let place =
            switch measure {
            case .exit(let side, let reason): side.code * 28 + reason.code
            case .exits(let kind): 56 + kind.code
            case .longHangs: 71
            case .metric(let metric): 72 + metric.code
            }
        return Series(number: firstOfCohort + 128 + place * 3)
    }

    static func + (series: Series, step: Int) -> Series { Series(number: series.number + step) }

    /// Whether its values are kept for percentiles, and not only added up.
    package var hasPercentiles: Bool { number >= Series.durations.number && number < Self.metrics.upperBound }
    package var isOfCohort: Bool { number >= Self.firstOfCohort }

    /// Whether it is a comparison's use or amount itself, and not their squares or products.
    package var isUseOrAmount: Bool {
        let place = number - Self.firstOfCohort
        return isOfCohort && (place < 128 ? place % 2 == 0 : (place - 128) % 3 == 0)
    }
}

/// The series that a question needs. The two counts of payloads always come.
package struct SeriesChoice: Equatable, Sendable {
    package let hasCohort: Bool
    package let hasSignposts: Bool
    /// Nil for a choice with no figures of a report.
    private let metrics: Set<Int>?

    package static let counts = SeriesChoice(hasCohort: false, hasSignposts: false, metrics: nil)
    /// What a comparison needs.
    package static let cohort = SeriesChoice(hasCohort: true, hasSignposts: false, metrics: nil)
    /// All that a report says of a release.
    package static let report = SeriesChoice(
        hasCohort: false, hasSignposts: true, metrics: numbers(of: Metric.allCases))

    /// Exits, use and these metrics.
    package static func only(_ metrics: [Metric]) -> SeriesChoice {
        SeriesChoice(hasCohort: false, hasSignposts: false, metrics: numbers(of: metrics + [.foregroundTime]))
    }

    package var hasFigures: Bool { metrics != nil }

    package func contains(_ series: Series) -> Bool {
        if series.number <= Series.payloads.number { return true }
        if series.isOfCohort { return hasCohort }
        return series.hasPercentiles ? metrics?.contains(series.number) == true : hasFigures
    }

    private static func numbers(of metrics: [Metric]) -> Set<Int> { Set(metrics.map { Series.metric($0).number }) }
}

/// A value that counts so many times in a series. One that counts no times only says that the payload had the series.
package struct Term: Sendable {
    package let series: Series
    package let value: Double
    package let count: UInt64
    /// The value times the count.
    package let weight: Weight
    /// The value's place among the rounded ones, in a series that has percentiles.
    package let bin: Int

    init(_ series: Series, _ value: Double, count: UInt64 = 1) {
        self.series = series
        self.value = value
        self.count = count
        weight = Weight(value * Double(count))
        bin = series.hasPercentiles ? RoundedCounts.bin(of: value) : 0
    }
}

package struct SignpostName: Hashable, Sendable {
    package let category: String
    package let name: String

    package init(category: String, name: String) {
        self.category = category
        self.name = name
    }
}

/// What one payload adds to the series of a choice.
package struct Terms: Sendable {
    package internal(set) var own: [Term] = []
    package private(set) var signposts: [(name: SignpostName, terms: [Term])] = []

    package init(_ metrics: Metrics, choosing choice: SeriesChoice) {
        own.reserveCapacity(choice == .counts ? 2 : 64)
        own.append(Term(.rows, 0))
        if metrics.showsUse { own.append(Term(.payloads, 0)) }
        if choice.hasCohort { addCohortTerms(of: metrics) }
        guard choice.hasFigures else { return }
        addFigures(of: metrics)
        guard choice.hasSignposts else {
            own.removeAll { !choice.contains($0.series) }
            return
        }
        signposts = metrics.signposts.map { (SignpostName(category: $0.category, name: $0.name), Self.terms(of: $0)) }
    }

    private mutating func addFigures(of metrics: Metrics) {
        if metrics.isState { own.append(Term(.states, 0)) }
        for (metric, value) in metrics.values { own.append(Term(.metric(metric), value)) }
        for (metric, buckets) in metrics.histograms { own.append(buckets, to: .metric(metric)) }
        if let seconds = metrics.hangTime, let hours = metrics.foregroundHours {
            own.append(Term(.metric(.hangRate), seconds / hours))
            own.append(Term(.hangTime, seconds))
            own.append(Term(.hangForegroundTime, hours * 3600))
        }
        let foreground = metrics.values[.foregroundTime]
        for (side, counts) in metrics.exits {
            own.append(Term(.exitTime(side), foreground ?? 0))
            for (reason, count) in counts {
                own.append(Term(.exits(side, reason, isTimed: foreground != nil), 0, count: count))
            }
        }
    }

    private static func terms(of signpost: Signpost) -> [Term] {
        var terms = [Term(signpost.durations == nil ? .untimedCount : .timedCount, 0, count: signpost.count)]
        if let buckets = signpost.durations { terms.append(buckets, to: .durations) }
        if let value = signpost.cpuTime { terms.append(Term(.metric(.cpuTime), value)) }
        if let value = signpost.diskWrites { terms.append(Term(.metric(.diskWrites), value)) }
        if let value = signpost.averageMemory { terms.append(Term(.averageMemory, value)) }
        if let value = signpost.hitchRate { terms.append(Term(.metric(.hitchRate), value)) }
        return terms
    }
}

extension [Term] {
    fileprivate mutating func append(_ buckets: [Bucket], to series: Series) {
        if buckets.isEmpty { append(Term(series, 0, count: 0)) }
        for bucket in buckets { append(Term(series, bucket.midpoint, count: bucket.count)) }
    }
}
