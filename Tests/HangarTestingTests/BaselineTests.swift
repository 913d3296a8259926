import Testing

@testable import HangarTesting

@Suite struct BaselineTests {
    private let baseline = Baseline(runs: 5) { Timing(running: 0.010, waiting: 0.002, reference: 0.001) }

    @Test(arguments: [
        (0.010, 0.002, 0.001, false), (0.020, 0.002, 0.002, false), (0.015, 0.002, 0.001, true),
        (0.008, 0.002, 0.0005, true), (0.010, 0.008, 0.001, true),
    ])
    func onlyCPUTimeGoesWithTheMachinesPace(running: Double, waiting: Double, reference: Double, isSlower: Bool) {
        let excess = baseline.excess(tolerance: 0.1, runs: 5) {
            Timing(running: running, waiting: waiting, reference: reference)
        }
        #expect((excess != nil) == isSlower)
    }

    @Test func aBusySpellDoesNotHideASlowdownInCodeThatItLeavesAlone() {
        var run = 0
        let excess = baseline.excess(tolerance: 0.1, runs: 5) {
            run += 1
            return Timing(running: 0.015, waiting: 0.002, reference: run <= 20 ? 0.0017 : 0.001)
        }
        #expect(excess != nil)
    }

    @Test func oneLuckyRunDoesNotPassAndOneBadRoundDoesNotFail() {
        func isSlower(_ times: [Double]) -> Bool {
            var rest = times[...]
            return baseline.excess(tolerance: 0.1, runs: 3) {
                Timing(running: rest.removeFirst(), waiting: 0, reference: 0.001)
            } != nil
        }
        #expect(isSlower([0.01] + Array(repeating: 0.02, count: 8)))
        #expect(!isSlower([0.02, 0.02, 0.02, 0.01, 0.01, 0.02]))
    }
}
