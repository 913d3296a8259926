import HangarAnalysis
import HangarModel
import Testing

@Suite struct GateOutcomeTests {
    private let releases = Releases()

    private var outcome: GateOutcome {
        get throws { GateOutcome(budgets: [], comparison: try releases.compare()) }
    }

    @Test(arguments: [
        (2, 4, GateOutcome.unchecked), (2, 400, .unchecked), (12, 4, .passed), (12, 400, .failed), (5, 400, .failed),
    ])
    func aSmallCandidateIsJudgedOnWhatItHas(payloads: Int, hangs: Double, expected: GateOutcome) throws {
        releases.add("1", 400)
        releases.add("2", payloads, hangs: hangs)
        #expect(try outcome == expected)
    }

    @Test(arguments: [(3, GateOutcome.unchecked), (20, .unchecked), (2000, .failed)])
    func crashesBeforeAnyMetricFailOnlyAsAStorm(crashes: Int, expected: GateOutcome) throws {
        releases.add("1", 400) { index, payload in payload.exits[.foreground] = [.badAccess: index % 100 == 0 ? 1 : 0] }
        releases.add("1", .crash, ["old()": 4])
        releases.add("2", .crash, ["new()": crashes])
        #expect(try outcome == expected)
    }

    @Test func aStormInANewBuildIsNotHiddenByItsVersionsOlderOne() throws {
        releases.add("1", 2800, days: 28) { index, payload in
            payload.exits[.foreground] = [.badAccess: index % 100 == 0 ? 1 : 0]
        }
        releases.add("2", 2800, days: 28) { _, payload in payload.context.release.build = "1" }
        releases.add("2", .crash, ["new()": 100])
        for index in releases.events.indices {
            releases.events[index].context.release.build = "2"
            releases.events[index].date = 28 * 86_400
        }
        let comparison = try releases.compare()
        #expect(comparison.storms.map(\.build?.name) == ["2+2"])
        #expect(try [Budget("hangRate.mean=5")].check(candidateOf: comparison).map(\.outcome) == [.kept, .unknown])
    }

    @Test func onePayloadHidesNeitherABadReleaseNorAStorm() throws {
        let budgets = try [Budget("hangRate.mean=5")]
        releases.add("1", 400)
        releases.add("3", 1)
        #expect(budgets.check(newestOf: releases.summary.releases).map(\.outcome) == [.kept])
        releases.add("3", .crash, ["new()": 2000])
        #expect(budgets.check(newestOf: releases.summary.releases).map(\.outcome) == [.unknown])
        releases.add("2", 29, hangs: 300)
        #expect(budgets.check(newestOf: releases.summary.releases).map(\.outcome) == [.broken])
    }

    @Test func aRiseOnASystemThatTheBaseLacksIsNotPassed() throws {
        releases.add("1", 400)
        releases.add("2", 400)
        releases.add("2", 400, hangs: 50, os: "26.0")
        #expect(try outcome == .unchecked)
    }

    @Test func aCauseThatANewSystemBringsOutIsNotTheReleases() throws {
        for (version, onNewSystem) in [("1", 200), ("2", 1600)] {
            releases.add(version, 2000 - onNewSystem)
            releases.add(version, onNewSystem, os: "26.0")
            releases.add(version, .hang, ["old()": 2000 - onNewSystem], os: "18.5")
            releases.add(version, .hang, ["old()": onNewSystem / 2, "glass()": onNewSystem / 2], os: "26.0")
        }
        #expect(try releases.compare().changes == ["old()": .same, "glass()": .same])
    }

    @Test func aNewFunctionIsNamedAmongThinCallees() throws {
        releases.add("1", 2000)
        releases.add("2", 2000, hangs: 6)
        for callee in 0..<30 {
            releases.add("1", .hang, ["thin\(callee)()": 200], under: "caller()")
            releases.add("2", .hang, ["thin\(callee)()": 9], under: "caller()")
        }
        releases.add("2", .hang, ["fresh()": 120], under: "caller()")
        let blamed = try releases.compare().causes.filter(\.isBlamed)
        #expect(blamed.map(\.cause.label.title) == ["fresh()"])
        #expect(releases.summary.causes.contains { $0.label.title == "fresh()" })
    }
}
