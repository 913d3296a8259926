import HangarAnalysis
import HangarModel
import Testing

@Suite struct CauseChangeTests {
    let releases = Releases()

    private func rates(_ base: Double, _ candidate: Double) {
        releases.add("1", 1000, hangs: base)
        releases.add("2", 1000, hangs: candidate)
    }

    @Test func aNewCauseDoesNotMakeTheOthersLookFixed() throws {
        rates(4, 8)
        releases.add("1", .hang, ["a()": 300, "b()": 100])
        releases.add("2", .hang, ["a()": 150, "b()": 50, "c()": 200])
        let comparison = try releases.compare()
        #expect(comparison.changes == ["a()": .same, "b()": .same, "c()": .new])
        #expect(comparison.causes.first?.rates == Pair(0, 4))
        #expect(comparison.kinds.first?.rates == Pair(4, 8))
    }

    /// Each side has 4 s/h of hangs from 1 s and 8 s/h of shorter ones, beside what the candidate adds.
    private func addMixedHangs(candidateAdds extra: Bucket) {
        for version in ["1", "2"] {
            releases.add(version, 1000) { _, payload in
                payload.histograms[.hangDuration]? +=
                    [Bucket(start: 0.5, end: 0.5, count: 16)] + (version == "2" ? [extra] : [])
            }
        }
    }

    @Test func aNewCauseOfLongHangsDoesNotMakeTheOthersLookFixed() throws {
        addMixedHangs(candidateAdds: Bucket(start: 2, end: 2, count: 2))
        releases.add("1", .hang, ["a()": 1000])
        releases.add("2", .hang, ["a()": 1000, "c()": 1000])
        let comparison = try releases.compare()
        #expect(comparison.changes == ["a()": .same, "c()": .new])
        #expect(comparison.causes.first?.rates == Pair(0, 4))
    }

    @Test func aRiseInShortHangsIsBlamedOnNoFunction() throws {
        addMixedHangs(candidateAdds: Bucket(start: 0.5, end: 0.5, count: 12))
        for version in ["1", "2"] { releases.add(version, .hang, ["a()": 1000]) }
        let comparison = try releases.compare()
        #expect(comparison.verdict == .worse)
        #expect(comparison.changes == ["a()": .same])
        #expect(comparison.kinds[0].measure == .longHangs)
    }

    @Test func moreOldPhonesDoNotMakeTheirOwnCauseGrow() throws {
        rates(4, 4)
        for (version, slow) in [("1", 200), ("2", 800)] {
            releases.add(version, .hang, ["a()": 1000 - slow], device: "fast")
            releases.add(version, .hang, ["a()": slow / 2, "b()": slow / 2], device: "slow")
        }
        #expect(try releases.compare().changes == ["a()": .same, "b()": .same])
    }

    @Test func aRiseWithNoAppFrameIsToldAsSuch() throws {
        rates(4, 6)
        for version in ["1", "2"] { releases.add(version, .hang, ["a()": 400]) }
        releases.add("2", .hang, ["layout()": 200], binary: "CoreAutoLayout")
        let comparison = try releases.compare()
        #expect(comparison.changes == ["a()": .same])
        #expect(comparison.kinds[0].unattributed.change == .new)
    }

    @Test func oneHangOfAnHourDoesNotHideARise() throws {
        rates(4, 5)
        releases.add("2", 1, hangs: 7200)
        #expect(try releases.compare().verdict == .worse)
    }

    @Test func causesGrowShrinkAndGoButRareOnesStayTheSame() throws {
        rates(4, 4)
        releases.add("1", .hang, ["a()": 100, "b()": 200, "c()": 100, "rare()": 3])
        releases.add("2", .hang, ["a()": 320, "b()": 80, "stray()": 6])
        #expect(
            try releases.compare().changes == [
                "a()": .grown, "b()": .shrunk, "c()": .gone, "rare()": .same, "stray()": .same,
            ])
    }

    @Test func oneVeryLongHangChangesNothing() throws {
        rates(4, 4)
        for version in ["1", "2"] { releases.add(version, .hang, ["a()": 200, "b()": 200]) }
        releases.add("2", .hang, ["a()": 1], seconds: 5000)
        #expect(try releases.compare().changes == ["a()": .same, "b()": .same])
    }

    @Test func aCrashIsNewWhereTheBaseNeverCrashed() throws {
        releases.add("1", 1000)
        releases.add("2", 1000) { if $0 < 40 { $1.exits[.foreground] = [$0 < 20 ? .badAccess : .abnormal: 1] } }
        releases.add("2", .crash, ["a()": 30])
        let comparison = try releases.compare()
        #expect(comparison.changes == ["a()": .new])
        #expect(isClose(comparison.causes.first?.rates?.candidate, 0.04))
    }

    @Test func withoutRatesOrDiagnosticsNothingIsGuessed() throws {
        for kind in [Kind.hang, .cpu] {
            releases.add("1", kind, ["a()": kind == .hang ? 0 : 100])
            releases.add("2", kind, ["b()": 100])
        }
        #expect(try releases.compare().kinds.map(\.obstacle) == [.rateUnknown, .kindHasNoRate])
        rates(4, 8)
        let comparison = try releases.compare()
        #expect(comparison.kinds.map(\.obstacle) == [.noDiagnostics, .kindHasNoRate])
        #expect(comparison.causes.isEmpty)
    }

    @Test(arguments: [["1"], ["2"], ["1", "2"]]) func aMissingDSYMMakesNothingNewOrGone(versions: [String]) throws {
        rates(4, 8)
        releases.withoutSymbols = Set(versions.map { Releases.build($0) })
        for version in ["1", "2"] { releases.add(version, .hang, ["a()": 200]) }
        releases.add("2", .hang, ["sdk()": 200], binary: "Ads")
        let comparison = try releases.compare()
        #expect(comparison.changes == ["sdk()": .new])
        #expect(comparison.kinds.first?.obstacle == .missingSymbols)
        #expect(comparison.missingSymbols.count == versions.count)
    }

    @Test func addressesMatchInABinaryThatWasNotRebuilt() throws {
        rates(4, 8)
        releases.withoutSymbols = [Releases.build("1", "Ads")]
        for version in ["1", "2"] { releases.add(version, .hang, ["sdk()": 200], binary: "Ads") }
        #expect(try releases.compare().changes == ["Ads+0x0": .grown])
    }
}
