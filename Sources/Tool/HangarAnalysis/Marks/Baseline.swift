import HangarModel

/// How much of one cause some releases or days had, beside how much they were used.
package struct Baseline: Codable, Equatable, Sendable {
    /// Hangs differ in length, so their total time varies more than their number.
    private static let lengthInflation: Double = 1.5
    /// The system sends few of a device's hangs, so with no ids this many count as one observation.
    private static let reportsOfOneDevice: Double = 1.5

    /// The raw value of its kind.
    let kind: String
    package let reports: Int
    /// Seconds or bytes. For crashes it is the reports, with at most one a day from an install.
    let amount: Double
    /// How many independent observations those are.
    let observations: Double
    /// Foreground hours, or 0 where no metric payload gives them.
    package let hours: Double
    /// The diagnostics of every other cause and kind, which follow use too.
    let otherReports: Double
    let days: Int

    init(kind: Kind, reach: Reach, weight: Double, hours: Double, otherReports: Double, days: Int) {
        let isCount = kind.unit == .events || weight == 0
        self.kind = kind.rawValue
        reports = reach.events
        amount = isCount ? reach.counted : weight
        observations =
            reach.observations(inLoopsOf: isCount ? Reach.reportsInALoop : Self.reportsOfOneDevice)
            / (isCount ? 1 : Self.lengthInflation)
        self.hours = hours
        self.otherReports = otherReports
        self.days = days
    }

    /// For each foreground hour.
    package var rate: Double? { hours > 0 ? amount / hours : nil }

    /// The least and the most use that `later` can have had, as multiples of this one's. Diagnostics come before the hours,
    /// and can also stop while the hours go on, so neither measure is trusted alone. Nil where there is neither.
    func use(of later: Baseline) -> ClosedRange<Double>? {
        let byHours = hours > 0 ? later.hours / hours : nil
        guard otherReports >= 20 else { return byHours.map { $0...$0 } }
        let doubt = 2 * later.otherReports.squareRoot()
        let fewest = max(0, later.otherReports - doubt) / otherReports
        let most = (later.otherReports + doubt + 3) / otherReports
        guard let byHours, byHours > 0 else { return fewest...most }
        // The hours are a day behind, which matters less with each day. Past that, other causes have grown.
        return min(byHours, most)...max(byHours, min(fewest, byHours * (1 + 4 / Double(max(later.days - 1, 1)))))
    }

    /// The rate in `later` over this one's, if that had `use` times the use. `scale` imagines so many times its reports.
    func ratio(of later: Baseline, use: Double, scale: Double = 1, tail: Double) -> Ratio? {
        let measured = [self, later].first { $0.observations > 0 && $0.amount > 0 }
        guard let measured, use > 0 else { return nil }
        let step = measured.amount / measured.observations
        let laterStep = later.observations > 0 ? max(step, later.amount / later.observations) : step
        let estimates = Pair(
            Estimate(value: amount, step: step), Estimate(value: later.amount * scale / use, step: laterStep / use))
        return estimates.ratio(tail: tail)
    }
}

extension Mark {
    /// The kept baseline stands in where most of its reports have been pruned.
    func fuller(than measured: Baseline) -> Baseline {
        guard let baseline, baseline.kind == measured.kind, baseline.reports > 2 * measured.reports else {
            return measured
        }
        return baseline
    }
}
