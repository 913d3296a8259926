import Testing

@testable import HangarMonitor

@Suite struct CPUTests {
    /// Its budget is 10 s in 20 s.
    private var account = CPUAccount(limit: 0.5, window: 20)

    private func report(_ used: Double, in stretch: Double, _ samples: [CPUAccount.Sample] = []) -> CPUAccount.Decision
    {
        .report(CPUAccount.Excess(used: used, stretch: stretch, samples: samples))
    }

    @Test mutating func samplingBeginsAtAQuarterOfTheBudgetAndAfreshAfterAReport() {
        let decisions = [0, 2, 3, 10, 11, 13].enumerated().map { account.addReading($1, at: Double($0)) }
        #expect(decisions == [.rest, .rest, .sample, .sample, report(11, in: 4), .rest])
    }

    /// The early work has a stack of its own, or is still owed one when the surge is caught.
    @Test(arguments: [true, false]) mutating func aReportHoldsNoWorkFromBeforeItsWindow(wasCaught: Bool) {
        _ = account.addReading(0, at: 0)
        account.addWork(5, of: 1, at: 10)
        if wasCaught { account.addStack([0xA], of: 1) }
        _ = account.addReading(5, at: 10)
        account.addWork(11, of: 1, at: 30)
        account.addStack([0xB], of: 1)
        let surge = CPUAccount.Sample(time: 30, weight: 11, addresses: [0xB])
        #expect(account.addReading(16, at: 30) == report(11, in: 20, [surge]))
    }

    @Test mutating func aStackStandsForItsOwnThreadsWorkSinceThatWasFollowed() {
        _ = account.addReading(0, at: 0)
        account.addWork(1, of: 1, at: 1)
        account.forgetOwedWork(of: 1)
        account.addWork(2, of: 1, at: 3)
        account.addWork(3, of: 1, at: 6)
        account.addWork(5, of: 2, at: 6)
        account.addStack([0xA], of: 1)
        let samples = [(3.0, 2.0), (6, 3)].map { CPUAccount.Sample(time: $0, weight: $1, addresses: [0xA]) }
        #expect(account.addReading(11, at: 6) == report(11, in: 6, samples))
    }

    @Test func aThreadKeepsItsPlaceBetweenBursts() {
        var busiest = BusiestThreads()
        _ = busiest.rank([1: 0, 2: 100])
        for reading in 1...20 { #expect(busiest.rank([1: 0.5, 2: 100 + 0.001 * Double(reading)]) == [1, 2]) }
    }

    /// Thread 1 uses 0.6 s in every 8 s, and thread 2 a quarter of a core.
    @Test func aSteadyThreadOutranksTallBurstsExceptJustAfterOne() {
        var busiest = BusiestThreads()
        let leaders = (0...40).map { busiest.rank([1: 0.6 * Double($0 / 8), 2: 0.25 * Double($0)])[0] }
        #expect(leaders.suffix(8) == [2, 2, 2, 2, 2, 2, 2, 1])
    }

    @Test func workFromLongAgoCountsOnlyWhereNothingElseDoes() {
        var busiest = BusiestThreads()
        #expect(busiest.rank([1: 5000, 2: 1, 3: 0]) == [1, 2, 3])
        #expect(busiest.rank([1: 5000, 2: 1.1, 3: 0, 4: 0.5]) == [4, 2, 1, 3])
    }

    @Test func aThreadThatTakesOverTheWorkTakesThePlaceAtOnce() {
        var busiest = BusiestThreads()
        for reading in 0...100 { _ = busiest.rank([1: Double(reading), 2: 0]) }
        #expect(busiest.rank([1: 100, 2: 1]) == [2, 1])
    }
}
