/// Whether percentiles are taken from the values themselves, or from values rounded to three significant digits.
/// Sums, means, rates and counts are exact either way.
package enum Precision: Sendable {
    case exact, rounded

    /// Rounding is what lets a store answer from roll-ups, whose size does not follow the number of payloads.
    package static let mostExactPayloads: Int = 1 << 15

    /// It goes by all the metric payloads in the files or the store, so that every question about them has one precision.
    package init(metricPayloads: Int) {
        self = metricPayloads <= Self.mostExactPayloads ? .exact : .rounded
    }
}

/// A distribution for each series that has had a term.
package struct SeriesSums: Equatable, Sendable {
    /// By a series' number, one more than its place in `sums`, or 0. Hashing would be most of the cost of adding a term.
    private var places: [UInt8] = []
    private var sums: [Distribution] = []

    package init() {}

    package subscript(series: Series) -> Distribution? {
        guard series.number < places.count, places[series.number] > 0 else { return nil }
        return sums[Int(places[series.number]) - 1]
    }

    /// Zeros for a series that it lacks. It is much quicker than taking the whole distribution.
    func totals(of series: Series) -> (count: UInt64, sum: Weight) {
        guard series.number < places.count, places[series.number] > 0 else { return (0, .zero) }
        let place = Int(places[series.number]) - 1
        return (sums[place].count, sums[place].sum)
    }

    /// In the order of their numbers.
    package var series: [Series] { places.indices.filter { places[$0] > 0 }.map(Series.init) }

    package mutating func update(_ series: Series, _ change: (inout Distribution) -> Void) {
        change(&sums[place(of: series)])
    }

    mutating func add(_ terms: [Term], _ precision: Precision) {
        for term in terms { sums[place(of: term.series)].add(term, precision) }
    }

    mutating func add(_ other: SeriesSums) {
        for series in other.series {
            if let more = other[series] { sums[place(of: series)].add(more) }
        }
    }

    mutating func round() {
        for index in sums.indices { sums[index].round() }
    }

    package static func == (left: SeriesSums, right: SeriesSums) -> Bool {
        left.series == right.series && left.series.allSatisfy { left[$0] == right[$0] }
    }

    /// A report has some 130 series at most, and a comparison some 190. No sums have both.
    @inline(__always)
    private mutating func place(of series: Series) -> Int {
        if series.number < places.count, places[series.number] > 0 { return Int(places[series.number]) - 1 }
        return newPlace(for: series)
    }

    private mutating func newPlace(for series: Series) -> Int {
        if series.number >= places.count {
            places += repeatElement(0, count: (series.isOfCohort ? Series.limit : 256) - places.count)
        }
        sums.append(Distribution())
        places[series.number] = UInt8(sums.count)
        return sums.count - 1
    }
}

/// The sums over some metric payloads. They come out the same in any order.
package struct MetricSums: Equatable, Sendable {
    package var own = SeriesSums()
    package var signposts: [SignpostName: SeriesSums] = [:]

    package init() {}

    /// How many metric payloads went into it, whether or not they show use.
    package var rows: Int { Int(clamping: own[.rows]?.count ?? 0) }
    /// Counts the metric payloads that show any use of the app.
    package var payloads: Int { Int(clamping: own[.payloads]?.count ?? 0) }

    package mutating func add(_ terms: Terms, _ precision: Precision) {
        own.add(terms.own, precision)
        for (name, terms) in terms.signposts { signposts[name, default: SeriesSums()].add(terms, precision) }
    }

    package mutating func add(_ other: MetricSums) {
        guard rows > 0 else {
            self = other
            return
        }
        own.add(other.own)
        for (name, sums) in other.signposts { signposts[name, default: SeriesSums()].add(sums) }
    }

    package mutating func round() {
        own.round()
        for index in signposts.indices { signposts.values[index].round() }
    }
}

/// A question about metric payloads: which sums are wanted, and for which groups.
package struct MetricQuery: Sendable {
    package var grouping: Grouping
    package let series: SeriesChoice

    package init(_ series: SeriesChoice, by dimensions: [ReportDimension]) {
        self.series = series
        grouping = Grouping(dimensions)
    }
}

/// Answers a `MetricQuery` from payloads that come one at a time.
package struct MetricAggregator: Sendable {
    package private(set) var groups: [GroupKey: MetricSums] = [:]
    package let query: MetricQuery
    private var precision: Precision = .exact

    package init(_ query: MetricQuery) {
        self.query = query
    }

    package mutating func add(_ metrics: Metrics) {
        var key = query.grouping.key(for: metrics.context, date: metrics.date)
        key.spansVersions = metrics.spansVersions
        groups[key, default: MetricSums()].add(Terms(metrics, choosing: query.series), precision)
    }

    /// Rounds what it has, and all that follows.
    package mutating func round() {
        precision = .rounded
        for index in groups.indices { groups.values[index].round() }
    }
}
