import Testing

@testable import HangarMonitor

@Suite struct MemoryTrendTests {
    /// The seconds at which growth is reported, for a footprint in megabytes over time.
    private func reports(over seconds: Int, limit: Double? = nil, _ megabytes: (Double) -> Double) -> [Int] {
        var trend = MemoryTrend(start: 0)
        return (0..<seconds).filter { second in
            let size = megabytes(Double(second))
            let room = limit.map { UInt64(max($0 - size, 0) * 1e6) }
            return trend.add(UInt64(size * 1e6), at: Double(second), labels: [], room: room) != nil
        }
    }

    @Test func aSlowLeakUnderASawtoothIsReported() {
        #expect(!reports(over: 7200) { 100 + $0 / 20 + $0.truncatingRemainder(dividingBy: 30) * 5 }.isEmpty)
    }

    @Test func aFastLeakIsReportedBeforeItReachesItsLimit() throws {
        #expect(try #require(reports(over: 45, limit: 1000) { 100 + $0 * 20 }.first) < 35)
    }

    @Test func aJumpACacheThatFillsAndASawtoothAreNoLeaks() {
        #expect(reports(over: 7200, limit: 1000) { $0 < 900 ? 100 : 600 }.isEmpty)
        #expect(reports(over: 7200, limit: 8000) { 100 + min($0, 300) }.isEmpty)
        #expect(reports(over: 7200) { 100 + $0.truncatingRemainder(dividingBy: 30) * 5 }.isEmpty)
    }

    @Test func growthGoesToTheLabelsThatKeepIt() {
        var trend = MemoryTrend(start: 0)
        var size: UInt64 = 100_000_000
        for round in 0..<100 {
            for (step, (change, label)) in [(9, "borrow"), (-9, nil), (0, nil), (2, "keep"), (0, nil)].enumerated() {
                size = UInt64(Int(size) + change * 1_000_000)
                _ = trend.add(size, at: Double(round * 5 + step), labels: label.map { [$0] } ?? [], room: nil)
            }
        }
        #expect(trend.growth?.labels == [FootprintGrowth.Label(label: "keep", bytes: 200_000_000)])
        #expect(trend.track.points.count <= 96)
    }
}
