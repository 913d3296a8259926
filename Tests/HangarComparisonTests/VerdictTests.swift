import Foundation
import HangarModel
import Testing

@testable import HangarAnalysis

@Suite struct VerdictTests {
    let releases = Releases()

    @Test(arguments: [(4.0, Verdict.same), (5, .worse), (3, .better), (4.3, .inconclusive)])
    func theHangRateDecides(hangs: Double, verdict: Verdict) throws {
        releases.add("1", 1000)
        releases.add("2", 1000, hangs: hangs)
        let comparison = try releases.compare()
        #expect(comparison.verdict == verdict)
        #expect(isClose(comparison["hangRate"]?.ratio?.value, hangs / 4))
    }

    @Test func worseOutranksBetter() throws {
        releases.add("1", 200) { $1.values[.peakMemory] = 2e8 + Double($0) * 1e5 }
        releases.add("2", 200, hangs: 2) { $1.values[.peakMemory] = 3e8 + Double($0) * 1e5 }
        let comparison = try releases.compare()
        #expect(comparison.verdict == .worse)
        #expect(comparison["hangRate"]?.verdict == .better)
        #expect(isClose(comparison["peakMemory"]?.rates?.base, 2.0995e8))
    }

    @Test(arguments: [1, 9]) func theIntervalIsTheTextbookOneWidenedByDays(days: Int) throws {
        releases.add("1", 4000, days: days)
        releases.add("2", 4000, days: days)
        let error = (2 * 0.25 / 4000 * (1 + Double(days - 1) / 2)).squareRoot()
        #expect(isClose(log(try #require(releases.compare()["hangRate"]?.ratio).high), 1.96 * error, within: 0.01))
    }

    @Test func undatedPayloadsCountAsFourWeeks() throws {
        let dated = Releases()
        for version in ["1", "2"] {
            releases.add(version, 560) { $1.date = nil }
            dated.add(version, 560) { $1.date = Int64($0 / 2 % 28) * 86_400 }
        }
        #expect(try releases.compare()["hangRate"]?.ratio == dated.compare()["hangRate"]?.ratio)
        #expect(try releases.compare().base.undatedPayloads == 560)
    }

    @Test func moreOldPhonesChangeNothing() throws {
        releases.add("1", 900)
        releases.add("1", 100, hangs: 12, device: "slow")
        releases.add("2", 400)
        releases.add("2", 600, hangs: 12, device: "slow")
        let hangs = try #require(releases.compare()["hangRate"])
        #expect(isClose(hangs.ratio?.value, 1))
        #expect(isClose(hangs.unadjusted.candidate, 8.8))
    }

    @Test func devicesOnOneSideOnlyAreLeftOutAndCounted() throws {
        releases.add("1", 600)
        releases.add("2", 600)
        releases.add("2", 100, hangs: 40, device: "new")
        releases.add("2", 100, hangs: 40, os: "26.0")
        let hangs = try #require(releases.compare()["hangRate"])
        #expect(hangs.verdict == .same)
        #expect(hangs.leftOut == Pair(0, 0.25))
        #expect(hangs.pooled == 0)
    }

    @Test func minorVersionsArePooledOnlyWhereTheyHardlyOverlap() throws {
        releases.add("1", 400, os: "18.5")
        releases.add("2", 400, hangs: 8, os: "18.6")
        let pooled = try #require(releases.compare()["hangRate"])
        #expect(pooled.verdict == .worse)
        #expect(pooled.pooled == 1)
        releases.add("1", 100, hangs: 8, os: "18.6")
        releases.add("2", 100, os: "18.5")
        let apart = try #require(releases.compare()["hangRate"])
        #expect(isClose(apart.ratio?.value, 1))
        #expect(apart.pooled == 0)
    }

    @Test(arguments: [
        (payloads: 40, each: 1, days: 1, verdict: Verdict.worse), (1, 1, 1, .inconclusive),
        (1, 500, 1, .inconclusive), (28, 20, 28, .inconclusive),
    ])
    func rareExitsNeedManyDevices(payloads: Int, each: Int, days: Int, verdict: Verdict) throws {
        releases.add("1", 1000, days: days)
        releases.add("2", 1000, days: days) { if $0 < payloads { $1.exits[.foreground] = [.watchdog: UInt64(each)] } }
        let exits = try #require(releases.compare()["exits.foreground.watchdog"])
        #expect(exits.verdict == verdict)
        #expect(exits.ratio?.value == .infinity)
        let reversed = try releases.compare("2", "1")["exits.foreground.watchdog"]
        #expect(reversed?.verdict == (verdict == .worse ? .better : .inconclusive))
    }

    @Test(arguments: [1, 28]) func oneBadDeviceAloneInItsGroupProvesNothing(days: Int) throws {
        for version in ["1", "2"] { releases.add(version, 1000, days: days) }
        releases.add("1", days, device: "rare", days: days)
        releases.add("2", days, device: "rare", days: days) { _, payload in
            payload.histograms[.hangDuration] = [Bucket(start: 1, end: 1, count: 100_000)]
            payload.exits[.foreground] = [.watchdog: 500]
        }
        #expect(try releases.compare().metrics.map(\.verdict) == [.inconclusive, .inconclusive])
    }

    @Test func fortyExitsOverFourWeeksOnSeveralModelsAreWorse() throws {
        for model in 0..<10 {
            releases.add("1", 280, device: "\(model)", days: 28)
            releases.add("2", 280, device: "\(model)", days: 28) {
                if $0 < 4 { $1.exits[.foreground] = [.watchdog: 1] }
            }
        }
        #expect(try releases.compare().verdict == .worse)
    }

    @Test func thinDataSaysWhyItHasNoVerdict() throws {
        func doubt(_ fill: (Releases) -> Void) throws -> MetricComparison.Doubt? {
            let releases = Releases()
            releases.add("1", 100)
            fill(releases)
            let comparison = try releases.compare()
            #expect(comparison.verdict == .inconclusive)
            #expect(comparison["hangRate"]?.ratio == nil)
            return comparison["hangRate"]?.doubt
        }
        #expect(try doubt { $0.add("2", 2, hangs: 400) } == .tooFewPayloads)
        #expect(try doubt { $0.add("2", 100, device: "other") } == .noCommonDevices)
        #expect(try doubt { $0.add("2", 100) { $1.context.source = .monitor } } == .noData)
        #expect(try doubt { $0.add("2", .hang, ["a()": 5]) } == .noData)
    }

    @Test(arguments: [(4, 1), (56, 28)], [(400, Verdict.worse), (4, .inconclusive), (0.3, .inconclusive)])
    func aSmallSideCanOnlyBeShownToBeWorse(size: (payloads: Int, days: Int), claim: (hangs: Double, verdict: Verdict))
        throws
    {
        releases.add("1", 100)
        releases.add("2", size.payloads, hangs: claim.hangs, days: size.days)
        #expect(try releases.compare().verdict == claim.verdict)
    }

    @Test func figuresThatNeverVaryGiveNoVerdict() throws {
        releases.add("1", 100, hangs: 0) { $1.values[.peakMemory] = 123_456_789 }
        releases.add("2", 100, hangs: 0) { $1.values[.peakMemory] = 234_567_891 }
        #expect(try releases.compare().metrics.map(\.doubt) == [.bothZero, .noVariation])
    }

    @Test func theDataAskedForIsEnough() throws {
        releases.add("1", 40)
        releases.add("2", 40, hangs: 4.6)
        let factor = try #require(releases.compare()["hangRate"]?.dataNeeded)
        let enough = Releases()
        let half = Releases()
        for (version, hangs) in [("1", 4), ("2", 4.6)] {
            enough.add(version, Int(40 * factor), hangs: hangs)
            half.add(version, Int(20 * factor), hangs: hangs)
        }
        #expect(try enough.compare().verdict == .worse)
        #expect(try half.compare().verdict == .inconclusive)
    }

    @Test func otherSourcesAndSpanningPayloadsCountInNoFigure() throws {
        releases.add("1", 600)
        releases.add("2", 600)
        releases.add("2", 30, hangs: 900) { $1.spansVersions = true }
        releases.add("2", 50, hangs: 900) { $1.context.source = .monitor }
        let comparison = try releases.compare()
        #expect(comparison.verdict == .same)
        #expect(comparison["hangRate"]?.source == .metrickit)
        #expect(comparison.candidate.payloads == 600)
        #expect(comparison.candidate.payloadsSpanningVersions == 30)
    }

    @Test(arguments: [0, 5], [0, Int64.min]) func oneAbsurdPayloadMovesNoVerdict(otherModels: Int, date: Int64) throws {
        for model in 0..<otherModels {
            for version in ["1", "2"] { releases.add(version, 100, device: "\(model)") }
        }
        releases.add("1", 100)
        releases.add("2", 100) { index, payload in
            guard index == 0 else { return }
            payload.date = date
            payload.values[.foregroundTime] = 1e300
            payload.histograms[.hangDuration] = [Bucket(start: 1e300, end: 1e300, count: .max)]
            payload.exits[.foreground] = [.watchdog: .max]
        }
        let comparison = try releases.compare()
        // On a day of its own, it is outside the days that the releases share.
        let allowed: [Verdict] = date == 0 ? [.inconclusive] : [.inconclusive, .same]
        #expect(comparison.metrics.map { allowed.contains($0.verdict) } == [true, true])
        #expect(comparison.metrics.compactMap(\.ratio).allSatisfy { $0.low <= $0.value && $0.value <= $0.high })
    }

    @Test func releasesAreChosenAsFiltersChooseThem() throws {
        releases.add("1", 2) { $1.context.release.build = "\(10 + $0)" }
        releases.add("2", 1)
        releases.add("2", 1) { $1.context.release.isSimulated = true }
        releases.add("3", 1) { $1.context.release.isSimulated = true }
        releases.add("2", 1) { $1.context.release.app = "other" }
        #expect(try releases.compare().base.releases.map(\.name) == ["1+10", "1+11"])
        #expect(try releases.compare().candidate.releases == [Release(app: "shop", version: "2")])
        #expect(try releases.compare("1+10", "1+11").base.payloads == 1)
        #expect(throws: ComparisonError.noData(release: "9")) { try releases.compare("1", "9") }
        #expect(throws: ComparisonError.onlySimulated(release: "3")) { try releases.compare("1", "3") }
        #expect(throws: ComparisonError.overlap(base: "1", candidate: "1+11", shared: "1+11")) {
            try releases.compare("1", "1+11")
        }
        releases.add("1", 1) { $1.context.release.app = "other" }
        #expect(throws: ComparisonError.severalApps(["other", "shop"])) { try releases.compare() }
    }

    @Test func quantilesMatchTheTables() {
        #expect(isClose(Quantile.normal(0.025), 1.959964, within: 1e-6))
        #expect(isClose(Quantile.student(0.025, degreesOfFreedom: 10), 2.228139, within: 1e-6))
        #expect(isClose(Quantile.student(0.025, degreesOfFreedom: 90_000), 1.95999, within: 1e-5))
        // Clopper and Pearson's lower limit for 5 of 10, and for 40 of 40, where it has a closed form.
        #expect(isClose(Quantile.odds(0.025, 5, 6), 0.187086 / 0.812914, within: 1e-5))
        #expect(isClose(Quantile.odds(0.025, 40, 1), 1 / (pow(0.025, -1.0 / 40) - 1), within: 1e-8))
        #expect(isClose(Quantile.odds(0.001, 4999.99, 1e7), Quantile.odds(0.001, 5000, 1e7), within: 1e-3))
    }
}
