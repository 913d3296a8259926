import Testing

@testable import HangarMonitor

@Suite struct HitchTests {
    @Test(arguments: [30.0, 60, 120]) func eachRunOfDroppedFramesIsOneHitchAndJitterIsNone(hertz: Double) {
        var counter = HitchCounter()
        for frame in 0...600 where ![100, 300, 301, 302].contains(frame) {
            let jitter = frame % 10 == 5 ? 0.3 : 0
            counter.add(frameAt: (Double(frame) + jitter) / hertz, interval: 1 / hertz)
        }
        #expect(counter.hitches == 2)
        #expect(abs(counter.totals.late / counter.totals.length - 4.0 / 600) < 1e-9)
    }

    @Test func aChangeOfRateIsNoHitchAndALateFrameIsJudgedByItsOwnRate() {
        var counter = HitchCounter()
        let frames = [(0, 8), (8, 8), (24, 16), (40, 16), (88, 16), (104, 8), (112, 8), (128, 8)]
        for (time, interval) in frames { counter.add(frameAt: Double(time), interval: Double(interval)) }
        #expect(counter.hitches == 2)
        #expect(counter.totals == Summary.Hitches(late: 40, length: 128))
    }

    @Test func badTimesAndAClockThatIsSetBackAddNothing() {
        var counter = HitchCounter()
        for (time, interval) in [(100, 8), (100, 8), (.nan, 8), (108, 0), (108, .infinity), (0, 8), (8.0, 8.0)] {
            counter.add(frameAt: time, interval: interval)
        }
        #expect(counter.totals == Summary.Hitches(late: 0, length: 8))
    }
}
