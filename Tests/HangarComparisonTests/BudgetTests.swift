import HangarAnalysis
import HangarModel
import Testing

@Suite struct BudgetTests {
    @Test(arguments: [
        ("hangRate.p90=20", 20), ("hangRate.mean = 2.5 s/h", 2.5), ("launchTime.p50=500ms", 0.5),
        ("launchTime.p50=2s", 2), ("peakMemory.mean=300MB", 3e8), ("peakMemory.p90=1GiB", 1_073_741_824),
        ("diskWrites.p50=1e6", 1e6), ("hitchRate.p90=5ms/s", 5), ("exits.foreground.watchdog=0.01", 0.01),
    ])
    func limitsAreInTheUnitsOfTheJSON(text: String, limit: Double) throws {
        let budget = try Budget(text)
        #expect(budget.limit == limit)
        #expect(text.hasPrefix(budget.name))
    }

    @Test(arguments: [
        ("", "such as hangRate.p90=20"), ("=1", "no metric"), ("hangrate.p90=1", "use hangRate"),
        ("hangRate=1", "hangRate.p50"), ("hangRate.p99=1", "hangRate.mean"), ("hangRate.p90=", "0 or more"),
        ("hangRate.p90=-1", "0 or more"), ("hangRate.p90=nan", "0 or more"), ("hangRate.p90=1e999", "0 or more"),
        ("launchTime.p90=3MB", "ms, s, min or h"), ("peakMemory.p90=0x1b", "0 or more"),
        ("exits.watchdog=1", "exits.foreground.REASON"), ("exits.background.oom=1", "memoryLimit"),
    ])
    func mistakesSayWhatWouldDo(text: String, hint: String) {
        #expect { try Budget(text) } throws: { "\($0)".contains(hint) }
    }

    @Test func aReportChecksTheNewestRealReleaseOfEachApp() throws {
        let releases = Releases()
        releases.add("9", 2, hangs: 50)
        releases.add("10", 2)
        releases.add("11", 2, hangs: 50) { $1.context.release.isSimulated = true }
        releases.add("1", 2, hangs: 5) { $1.context.release.app = "other" }
        let results = try [Budget("hangRate.mean=4")].check(newestOf: releases.summary.releases)
        #expect(results.map(\.release?.version) == ["1", "10"])
        #expect(results.map(\.outcome) == [.broken, .kept])
        #expect(try [Budget("hangRate.mean=4")].check(newestOf: []).map(\.outcome) == [.unknown])
    }

    @Test(arguments: [
        (29, 4, Budget.Outcome.kept), (29, 6, .unknown), (29, 40, .broken), (30, 6, .broken), (1, 4000, .unknown),
    ])
    func aSmallReleaseBreaksABudgetOnlyBeyondChance(payloads: Int, hangs: Double, outcome: Budget.Outcome) throws {
        let releases = Releases()
        releases.add("1", 600)
        releases.add("2", payloads, hangs: hangs)
        let results = try [Budget("hangRate.mean=5")].check(newestOf: releases.summary.releases)
        #expect(results.map(\.release?.version) == ["2"])
        #expect(results.map(\.outcome) == [outcome])
    }

    @Test func aComparisonChecksEachBuildAndWhatIsAbsentIsUnknown() throws {
        let releases = Releases()
        releases.add("1", 2)
        releases.add("2", 2) { index, payload in
            payload.context.release.build = "\(index)"
            payload.exits[.foreground] = index == 0 ? [:] : [.watchdog: 1]
        }
        let budgets = try ["exits.foreground.watchdog=0", "exits.background.watchdog=1", "peakMemory.p50=1GB"]
            .map(Budget.init)
        #expect(
            try budgets.check(candidateOf: releases.compare()).map(\.outcome) == [
                .kept, .unknown, .unknown, .broken, .unknown, .unknown,
            ])
    }
}
