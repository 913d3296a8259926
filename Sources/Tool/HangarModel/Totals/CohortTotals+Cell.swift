extension CohortTotals {
    /// What a figure is divided by: foreground seconds, launches, or 1 for each payload.
    package struct Use: Equatable, Sendable {
        package var payloads: Int = 0
        package var sum: Weight = .zero
        package var squares: Weight = .zero
    }

    /// What is divided, over the payloads in which it is above zero.
    package struct Amount: Equatable, Sendable {
        package var payloads: Int = 0
        package var sum: Weight = .zero
        package var squares: Weight = .zero
        /// The sum of each payload's amount times its use.
        package var products: Weight = .zero
    }

    /// Where the cells have one measure's sums. It is worth finding once for many cells.
    package struct MeasureSeries: Sendable {
        let use: Series
        let amount: Series

        package init(_ measure: Measure) {
            use = .use(of: measure)
            amount = .amount(of: measure)
        }
    }

    /// The payloads of one context and day.
    package struct Cell: Equatable, Sendable {
        package private(set) var payloads: Int = 0
        /// These are counted in nothing else, since they belong to neither release.
        package internal(set) var payloadsSpanningVersions: Int = 0
        private var sums = SeriesSums()

        /// Over the payloads that give this figure, zero or not.
        package func use(of measure: Measure) -> Use { use(in: MeasureSeries(measure)) }

        package func use(in series: MeasureSeries) -> Use {
            let (count, sum) = sums.totals(of: series.use)
            return Use(payloads: Int(clamping: count), sum: sum, squares: sums.totals(of: series.use + 1).sum)
        }

        package func amount(in series: MeasureSeries) -> Amount {
            let (count, sum) = sums.totals(of: series.amount)
            return Amount(
                payloads: Int(clamping: count), sum: sum, squares: sums.totals(of: series.amount + 1).sum,
                products: sums.totals(of: series.amount + 2).sum)
        }

        mutating func take(_ sums: SeriesSums, payloads: Int) {
            self.sums = sums
            self.payloads = payloads
        }
    }
}

extension Terms {
    private typealias Measure = CohortTotals.Measure

    /// Two years in seconds, or 67 TB. Millions of payloads at this limit still leave room for their squares.
    private static let cohortLimit: Double = 0x1p26
    private static let cohortMeasures: [Measure] = Measure.metrics.map { .metric($0) } + [.longHangs]

    mutating func addCohortTerms(of metrics: Metrics) {
        guard metrics.showsUse, !metrics.spansVersions else { return }
        for measure in Self.cohortMeasures {
            guard let (amount, use) = Self.ratio(of: measure, in: metrics) else { continue }
            add(use: use, of: measure)
            add(amount: amount, over: use, of: measure)
        }
        guard let seconds = metrics.values[.foregroundTime], !metrics.exits.isEmpty else { return }
        var byKind: [Kind: Double] = [:]
        for (visibility, counts) in metrics.exits {
            // All the exits of one side share their use, and so do all the kinds.
            add(use: seconds, of: .exit(visibility, .normal))
            for (reason, count) in counts where count > 0 && reason != .normal {
                add(amount: Double(count), over: seconds, of: .exit(visibility, reason))
                byKind[Termination(statedReason: reason).kind, default: 0] += Double(count)
            }
        }
        add(use: seconds, of: .exits(.crash))
        for (kind, count) in byKind { add(amount: count, over: seconds, of: .exits(kind)) }
    }

    private mutating func add(use given: Double, of measure: Measure) {
        let use = min(given, Self.cohortLimit)
        let first = Series.use(of: measure)
        own.append(Term(first, use))
        own.append(Term(first + 1, use * use))
    }

    private mutating func add(amount given: Double, over use: Double, of measure: Measure) {
        guard given > 0 else { return }
        let amount = min(given, Self.cohortLimit)
        let first = Series.amount(of: measure)
        own.append(Term(first, amount))
        own.append(Term(first + 1, amount * amount))
        own.append(Term(first + 2, amount * min(use, Self.cohortLimit)))
    }

    private static func ratio(of measure: Measure, in metrics: Metrics) -> (amount: Double, use: Double)? {
        switch measure.metric {
        case .hangRate:
            let shortest = measure == .longHangs ? 1 : Metrics.shortestHang
            guard let time = metrics.hangTime(from: shortest, each: Metrics.longestCounted),
                let hours = metrics.foregroundHours
            else { return nil }
            return (time, hours * 3600)
        case .launchTime:
            let buckets = metrics.histograms[.launchTime] ?? []
            let launches = buckets.reduce(0) { $0 + Double($1.count) }
            let time = buckets.reduce(0) { $0 + min($1.midpoint, Metrics.longestCounted) * Double($1.count) }
            return launches > 0 ? (time, launches) : nil
        default:
            guard let metric = measure.metric, let value = metrics.values[metric] else { return nil }
            return (value / measure.scale, 1)
        }
    }
}
