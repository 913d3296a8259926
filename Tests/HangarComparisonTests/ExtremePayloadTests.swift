import HangarAnalysis
import HangarModel
import Testing

@testable import HangarRender

@Suite struct ExtremePayloadTests {
    let releases = Releases()

    private func fleet(hangs: Double, change: (String, Int, inout Metrics) -> Void = { _, _, _ in }) {
        for model in 0..<10 {
            releases.add("1", 60, device: "\(model)", days: 3) { change("1", model * 60 + $0, &$1) }
            releases.add("2", 60, hangs: hangs, device: "\(model)", days: 3) { change("2", model * 60 + $0, &$1) }
        }
    }

    private func addBurst(to version: String) {
        releases.add(version, 1, device: "0") {
            $1.histograms[.hangDuration] = [Bucket(start: 1, end: 1, count: 2000)]
        }
    }

    @Test(arguments: ["1", "2"]) func aBurstOfHangsOnEitherSideHidesNeitherARiseNorItsCause(version: String) throws {
        fleet(hangs: 7)
        addBurst(to: version)
        releases.add("1", .hang, ["old()": 200])
        releases.add("2", .hang, ["old()": 200, "format()": 150])
        let comparison = try releases.compare()
        let hangs = try #require(comparison["hangRate"])
        #expect(hangs.verdict == .worse)
        #expect(isClose(hangs.ratio?.value, 1.75, within: 0.03))
        #expect(hangs.extremes?.payloads == (version == "1" ? Pair(21, 0) : Pair(0, 21)))
        #expect(comparison.changes == ["format()": .new, "old()": .same])
        let comment = MarkdownText().comment(comparison.answer())
        #expect(comment.contains("The hang rate leaves out 21 payloads of the"))
    }

    @Test(arguments: ["1", "2"], [2.0, 4]) func leavingOutABurstNeverClearsARelease(version: String, hangs: Double)
        throws
    {
        fleet(hangs: hangs)
        addBurst(to: version)
        let comparison = try releases.compare()
        #expect(comparison.verdict != .worse)
        #expect(comparison["hangRate"]?.payloads.both.reduce(0, +) == 1201)
        guard version == "2" else { return }
        #expect(comparison.verdict == .inconclusive)
        #expect(
            comparison.warnings().map { $0.hasPrefix("Extreme values among 21 payloads of the candidate") } == [true])
    }

    @Test(arguments: [(4, Verdict.worse), (2, .inconclusive)])
    func aSingleDaysModelIsLeftOutOnlyIfItIsASmallPart(models: Int, verdict: Verdict) throws {
        for model in 0..<models {
            releases.add("1", 150, device: "\(model)")
            releases.add("2", 150, hangs: 7, device: "\(model)")
        }
        addBurst(to: "1")
        #expect(try releases.compare().verdict == verdict)
    }

    @Test func oneAbsurdValueDoesNotHideADoublingOfMemory() throws {
        fleet(hangs: 4) { version, index, payload in
            let usual = (version == "1" ? 2e8 : 4e8) + Double(index % 7) * 1e7
            payload.values[.peakMemory] = version == "1" && index == 0 ? 1e14 : usual
        }
        #expect(try releases.compare()["peakMemory"]?.verdict == .worse)
    }

    @Test func aCrashLoopDoesNotHideARiseInItsReason() throws {
        fleet(hangs: 4) { version, index, payload in
            if version == "1", index == 0 { payload.exits[.foreground] = [.watchdog: 300] }
            if version == "2", index % 5 == 0 { payload.exits[.foreground] = [.watchdog: 1] }
        }
        #expect(try releases.compare()["exits.foreground.watchdog"]?.verdict == .worse)
    }

    @Test func exitsWithNoForegroundTimeHaveNoRateAndAreToldOf() throws {
        fleet(hangs: 4) { version, index, payload in
            guard version == "2", index % 2 == 0 else { return }
            payload.values = [:]
            payload.exits[.foreground] = [.badAccess: 5, .normal: 1]
        }
        let comparison = try releases.compare()
        let budget = try Budget("exits.foreground.badAccess=0.01")
        #expect([budget].check(candidateOf: comparison).map(\.outcome) == [.unknown])
        #expect(
            comparison.warnings() == [
                "Warning for 2: No rate includes 1,500 abnormal exits in payloads that give no foreground time."
            ])
    }

    @Test func aReportLeadsWithWhatOneLongHangDidToItsMean() {
        fleet(hangs: 4)
        #expect(releases.summary.releases.flatMap(\.caveats).isEmpty)
        releases.add("1", 1, hangs: 14_400)
        let summary = releases.summary
        #expect(
            summary.releases[0].caveats == [.veryLongHangs(count: 1, share: 0.75), .impossibleHangTime(payloads: 1)])
        let answer = summary.answer(for: [summary.releases[0].release.owner], inputs: Inputs())[0]
        #expect(answer.contains("Warning for 1: 75% of the hang time is in 1 hang of over 60 s."))
    }
}
