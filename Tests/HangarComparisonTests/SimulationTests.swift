import HangarAnalysis
import HangarSimulation
import Testing

/// Small fleets and few trials. `make simulate` runs the whole study.
@Suite struct SimulationTests {
    @Test func neitherNoiseNorOldPhonesMakeAReleaseWorse() throws {
        let tallies = try Study(.plain, devices: 40, trials: 20).run([.unchanged, .moreOldPhones])
        #expect(tallies.values.map { $0.verdicts[.worse] ?? 0 <= 1 && $0.oldBlamed <= 1 } == [true, true])
        #expect(try #require(tallies[.moreOldPhones]).looksWorse >= 10)
    }

    @Test func aYoungReleaseFailsOnlyWhereItIsBad() throws {
        let tallies = try YoungReleaseStudy(.plain, devices: 1500, trials: 1).run()
        for scenario in YoungRelease.allCases {
            let isBad = [.crashStorm, .smallBad].contains(scenario)
            #expect(tallies[scenario]?.verdicts[.failed, default: 0] == (isBad ? 1 : 0), "\(scenario)")
        }
    }

    @Test func aRiseIsCaughtAndOnlyThePlantedCauseIsBlamed() throws {
        let tallies = try Study(.plain, devices: 1000, trials: 1, sampling: 0.2).run([.moreHangs, .newCause])
        let planted = try #require(tallies[.newCause])
        #expect(tallies[.moreHangs]?.hangRateWorse == 1)
        #expect(planted.plantedFound == 1)
        #expect(planted.oldBlamed == 0)
        #expect(planted.oldCredited == 0)
    }
}
