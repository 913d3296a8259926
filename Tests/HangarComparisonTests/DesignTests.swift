import HangarFleet
import HangarModel
import HangarSimulation
import Testing

@testable import HangarAnalysis

/// Fleets whose every figure is set by hand, so that each design's right answer is known.
@Suite struct DesignTests {
    /// Each install sends an hour a day, and is on release 2 from its day of update.
    private func payloads(
        installs: Range<Int> = 0..<60, days: Range<Int> = 0..<16, hasIDs: Bool = true, update: (Int) -> Int,
        hangs: (_ install: Int, _ day: Int, _ isUpdated: Bool) -> Double
    ) -> [Metrics] {
        var random = SeededRandom(seed: UInt64(installs.lowerBound) + 7)
        return installs.flatMap { id in
            days.map { day in
                let isUpdated = day >= update(id)
                let release = Release(app: "shop", version: isUpdated ? "2" : "1")
                var payload = Metrics(
                    context: Context(source: .metrickit, release: release, device: "fast"), date: Int64(day) * 86_400)
                let seconds = hangs(id, day, isUpdated) * (0.8 + Double(random.integer(in: 0...40)) / 100)
                payload.install = hasIDs ? Install(id: "install-\(id)") : nil
                payload.values[.foregroundTime] = 3600
                payload.histograms[.hangDuration] = [Bucket(start: seconds, end: seconds, count: 1)]
                return payload
            }
        }
    }

    private func hangRate(_ payloads: [Metrics]) throws -> MetricComparison {
        let source = GeneratedSource(payloads: payloads, events: [])
        let fold = Fold(table: SiteTable(symbols: GeneratedApp()))
        MetricTotals(payloads).fill(fold)
        let comparison = try Comparison(
            base: "1", candidate: "2", fold: fold, tolerance: 0.1,
            installs: { source.installDays(matching: Filter().keepingOnly($0), in: $1) })
        return comparison.metrics[0]
    }

    @Test func earlyAdoptersWhoHangMoreDoNotMakeAReleaseWorse() throws {
        let metric = try hangRate(payloads(update: { $0 < 20 ? 8 : 99 }, hangs: { id, _, _ in id < 20 ? 12 : 3 }))
        #expect(metric.design.linking == .paired)
        #expect(metric.design.pairedInstalls == 20)
        #expect(metric.verdict == .same)
        #expect(try #require(metric.unadjusted.candidate) > 2 * #require(metric.unadjusted.base))
    }

    @Test func pairingFindsARiseAmongUsersWhoDifferTwentyfold() throws {
        let metric = try hangRate(
            payloads(update: { _ in 8 }, hangs: { id, _, isNew in Double(1 + id % 20) * (isNew ? 1.2 : 1) }))
        #expect(metric.verdict == .worse)
        #expect(isClose(metric.ratio?.value, 1.2, within: 0.03))
        #expect(metric.design.days == .all)
    }

    @Test(arguments: [true, false]) func aRiseOnADateInMidRolloutLandsOnNeitherRelease(hasIDs: Bool) throws {
        let metric = try hangRate(
            payloads(hasIDs: hasIDs, update: { 4 + $0 % 9 }, hangs: { _, day, _ in day >= 8 ? 8 : 4 }))
        #expect(isClose(metric.ratio?.value, 1, within: 0.05))
        #expect(metric.design.days != .all)
        #expect(metric.design.linking == (hasIDs ? .paired : .unlinked))
    }

    @Test func aRiseAfterTheRolloutHasEndedIsKeptApart() throws {
        let metric = try hangRate(payloads(update: { _ in 6 }, hangs: { _, day, _ in day >= 11 ? 8 : 4 }))
        #expect(metric.design.days == .splitAtIncident)
        #expect(metric.verdict == .same)
    }

    @Test func installsOnOneSideOnlyAreClustered() throws {
        let base = payloads(update: { _ in 99 }, hangs: { id, _, _ in Double(2 + id % 5) })
        let candidate = payloads(
            installs: 60..<120, update: { _ in 0 }, hangs: { id, _, _ in Double(2 + id % 5) * 1.5 })
        let metric = try hangRate(base + candidate)
        #expect(metric.design.linking == .clustered)
        #expect(metric.design.installs == Pair(60, 60))
        #expect(metric.verdict == .worse)
        // Sixty installs that vary by a third leave the ratio unsure by a fifth, however many days they send.
        #expect(try #require(metric.ratio).low < 1.3)
    }

    @Test func oneInstallCannotMakeAReleaseWorse() throws {
        let metric = try hangRate(payloads(update: { _ in 8 }, hangs: { id, _, isNew in id == 0 && isNew ? 50 : 0.5 }))
        #expect(try #require(metric.unadjusted.candidate) > 2 * #require(metric.unadjusted.base))
        #expect(metric.verdict != .worse)
    }

    @Test func withoutIDsAFlatFleetShowsThatTheAdoptersDiffer() throws {
        let fleet = payloads(
            installs: 0..<300, hasIDs: false, update: { $0 < 100 ? 8 : 99 }, hangs: { id, _, _ in id < 100 ? 9 : 3 })
        let metric = try hangRate(fleet)
        #expect(metric.verdict == .inconclusive)
        #expect(metric.doubt == .adoptersDiffer)
    }

    @Test func aLargeFleetIsSampledWithEveryInstallOfASmallRolloutPaired() throws {
        let all = payloads(installs: 0..<400, days: 0..<4, update: { $0 < 25 ? 2 : 99 }, hangs: { _, _, _ in 4 })
        let source = GeneratedSource(payloads: all, events: [])
        let releases = Pair("1", "2").map { [Release(app: "shop", version: $0)] }
        // The base is passed off as 26 times its size, so that a fifth of its installs are sampled.
        var fetched: [Int] = []
        let sample = try InstallSample(of: releases, payloads: Pair(40_000, 50)) { side, lots in
            let days = source.installDays(matching: Filter().keepingOnly(side), in: lots)
            fetched.append(days.count)
            return side == releases.base ? Array(repeating: days, count: 26).flatMap(\.self) : days
        }
        let rows = try #require(sample).rows
        let paired = Set(rows.filter(\.isCandidate).map(\.install)).intersection(
            rows.filter { !$0.isCandidate }.map(\.install))
        #expect(paired.count == 25)
        #expect(fetched[1] < 1550 / 3)
    }

    @Test(arguments: ["install-", ""]) func idsThatCountUpFallEvenlyIntoLots(prefix: String) {
        let lots = (0..<2000).compactMap { Install(id: "\(prefix)\($0)")?.lot }
        #expect((160...240).contains(lots.count { $0 <= InstallLots.count / 10 }))
    }

    @Test func theSolverLeavesOutAnUnknownThatTheOthersDetermine() {
        var matrix = SymmetricMatrix(size: 3)
        matrix.addMultinomial([1, 2, 3], total: 6, at: [0, 1, 2])
        let solution = matrix.solve([1, 1, -2], from: 0)
        for row in 0..<3 {
            #expect(isClose((0..<3).reduce(0) { $0 + matrix[row, $1] * solution[$1] }, [1, 1, -2][row]))
        }
        #expect(solution[2] == 0)
    }
}
