import Testing

@testable import HangarMonitor

@Suite struct CPUTests {
    /// Counts once a second against a budget of 10 s in 20 s. `stackAt` is when the only stack is caught.
    private func decisions(_ totals: [Double], stackAt: Double?) -> [CPUWindow.Decision] {
        var window = CPUWindow(limit: 0.5, length: 20)
        return totals.enumerated().map { second, total in
            let now = Double(second)
            return window.count(total, at: now, latestStack: stackAt.flatMap { $0 <= now ? $0 : nil }).decision
        }
    }

    private func report(_ used: Double, in stretch: Double) -> CPUWindow.Decision {
        .report(CPUWindow.Excess(used: used, stretch: stretch))
    }

    @Test func samplingBeginsAtAQuarterOfTheBudgetAndAfreshAfterAReport() {
        #expect(
            decisions([0, 2, 3, 10, 11, 13], stackAt: 3) == [.rest, .rest, .sample, .sample, report(11, in: 4), .rest])
    }

    @Test func aReportWaitsForItsFirstStack() {
        #expect(decisions([0, 11, 12, 13], stackAt: 3) == [.rest, .sample, .sample, report(13, in: 3)])
    }

    @Test func aStackFromBeforeTheWindowDoesNotEndTheWait() {
        #expect(decisions(Array(repeating: 0, count: 30) + [11], stackAt: 10).last == .sample)
    }

    @Test func aReportThatGetsNoStackIsMadeAllTheSameThoughTheWindowHasMovedOn() {
        let totals = [0] + Array(repeating: 6.0, count: 19) + Array(repeating: 11.0, count: 12)
        let expected = Array(repeating: CPUWindow.Decision.sample, count: 10) + [report(11, in: 20), .rest]
        #expect(Array(decisions(totals, stackAt: nil).suffix(12)) == expected)
    }

    @Test func aThreadKeepsItsPlaceBetweenBursts() {
        var busiest = BusiestThreads()
        _ = busiest.rank([1: 0, 2: 0])
        _ = busiest.rank([1: 0.5, 2: 0.001])
        for count in 2...20 { #expect(busiest.rank([1: 0.5, 2: 0.001 * Double(count)]) == [1, 2]) }
    }

    @Test func workFromLongAgoHoldsNoPlace() {
        var busiest = BusiestThreads()
        #expect(busiest.rank([1: 5000, 2: 1, 3: 0]) == [1, 2])
        #expect(busiest.rank([1: 5000, 2: 1.1, 3: 0, 4: 0.5]) == [4, 2])
    }

    @Test func aThreadThatTakesOverTheWorkSoonTakesThePlace() {
        var busiest = BusiestThreads()
        for count in 0...100 { _ = busiest.rank([1: Double(count), 2: 0]) }
        let leaders = (1...10).map { busiest.rank([1: 100, 2: Double($0)]).first }
        #expect(leaders.first == 1)
        #expect(leaders.last == 2)
    }
}
