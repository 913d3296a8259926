import HangarAnalysis
import HangarFleet
import HangarModel
import Testing

@Suite struct RateTests {
    private func summary(_ days: [Metrics]) -> ReleaseSummary {
        var aggregator = MetricAggregator(MetricQuery(.report, by: [.release]))
        for day in days { aggregator.add(day) }
        return ReleaseSummary(Release(), groups: Array(aggregator.groups))
    }

    private func day(hours: Double?, hangSeconds: UInt64? = nil, watchdogs: UInt64? = nil) -> Metrics {
        var day = Metrics(context: Context(source: .metrickit))
        day.values[.foregroundTime] = hours.map { $0 * 3600 }
        day.histograms[.hangDuration] = hangSeconds.map { [Bucket(start: 1, end: 1, count: $0)] }
        day.exits[.foreground] = watchdogs.map { [.watchdog: $0] }
        return day
    }

    @Test func theMeanHangRateIsTotalOverTotal() throws {
        let known = [day(hours: 1, hangSeconds: 0), day(hours: 1, hangSeconds: 10), day(hours: 8, hangSeconds: 8)]
        let unknown = [day(hours: 50), day(hours: nil, hangSeconds: 99), day(hours: 0, hangSeconds: 99)]
        let rate = try #require(summary(known + unknown).metrics[.hangRate])
        #expect(abs(rate.mean - 1.8) < 1e-12)
        #expect(rate.p50 == 1)
        #expect(abs(rate.p90 - 8.2) < 1e-12)
        #expect(rate.count == 3)
        #expect(summary(unknown).metrics[.hangRate] == nil)
    }

    @Test func exitRatesUseOnlyPayloadsThatGiveBothParts() throws {
        let release = summary([day(hours: 2, watchdogs: 1), day(hours: 98), day(hours: nil, watchdogs: 5)])
        let exit = try #require(release.exits[.foreground]?.first)
        #expect(exit.count == 6)
        #expect(exit.perForegroundHour == 0.5)
        #expect(release.exits[.background] == nil)
    }

    @Test func countsNearTheIntegerLimitsDoNotOverflow() {
        let release = summary(Array(repeating: day(hours: 1, hangSeconds: .max, watchdogs: .max), count: 3))
        #expect(release.exits[.foreground]?.first?.count == .max)
        #expect(release.metrics[.hangDuration]?.p90 == 1)
        #expect(release.metrics[.hangDuration]?.mean == 1)
    }

    @Test func hitchRatesHaveApplesRatings() {
        #expect([4.9, 5, 10, 10.1].map(Metric.scrollHitchRate.rating) == ["good", "fair", "fair", "poor"])
        #expect([10, 25, 50, 51].map(Metric.hitchRate.rating) == ["good", "warning", "critical", "urgent"])
    }

    @Test(
        arguments: [
            (["Entered": 9, "Exited": 7], 1), (["Entered": 7, "Exited": 7], 0),
            (["syncHandlerEnter": 3, "syncHandlerExit": 2], 1),
            (["Entered": 2], 1), (["Checkout started": 5], 0), (["upload_begin": 5, "download_end": 1], 0),
        ] as [([String: UInt64], Int)])
    func aHandlerEnteredMoreOftenThanLeftIsWarnedOf(counts: [String: UInt64], warnings: Int) {
        var metrics = day(hours: 1)
        metrics.signposts = counts.map { Signpost(category: "Task", name: $0, count: $1) }
        #expect(summary([metrics]).signpostWarnings.count == warnings)
    }

    @Test func aSignpostThatCameOnceIsSaidToHaveComeOnce() {
        var metrics = day(hours: 1)
        metrics.signposts = [Signpost(category: "Task", name: "Entered", count: 1)]
        let warning = summary([metrics]).signpostWarnings.first ?? ""
        #expect(warning.hasPrefix("Task: Entered was logged once, but a matching Exited never:"))
    }

    @Test(arguments: [false, true]) func percentilesAreExactOrWithinHalfAPercent(isRounded: Bool) throws {
        var random = SeededRandom(seed: 3)
        let values = (0..<5000).map { _ in max(0, 1 / Double.random(in: 0.001...1, using: &random) - 1.2) }
        func cpuTime(of values: [Double]) throws -> Statistic {
            var aggregator = MetricAggregator(MetricQuery(.report, by: []))
            for (index, value) in values.enumerated() {
                if isRounded, index == 100 { aggregator.round() }
                var day = Metrics(context: Context(source: .metrickit))
                day.values[.cpuTime] = value
                aggregator.add(day)
            }
            return try #require(ReleaseSummary(Release(), groups: Array(aggregator.groups)).metrics[.cpuTime])
        }
        let sorted = values.sorted()
        let found = try cpuTime(of: values)
        for (fraction, percentile) in [(0.5, found.p50), (0.9, found.p90)] {
            let rank = fraction * Double(values.count - 1)
            let exact = sorted[Int(rank)] + (sorted[Int(rank) + 1] - sorted[Int(rank)]) * (rank - rank.rounded(.down))
            #expect(abs(percentile - exact) <= exact * (isRounded ? 0.005 : 1e-12))
        }
        #expect(try cpuTime(of: sorted) == found)
    }

    @Test(arguments: [0, 0.8, 0.001, 123, 999, 4.56e9, 1e-9]) func aValueOfThreeDigitsIsNotMovedByRounding(
        value: Double
    ) {
        #expect(RoundedCounts.value(of: RoundedCounts.bin(of: value)) == value)
    }
}
