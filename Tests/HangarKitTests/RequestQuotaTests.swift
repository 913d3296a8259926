import HangarFleet
import HangarTesting
import Testing

@testable import HangarKit

@Suite(.timeLimit(.minutes(2))) struct RequestQuotaTests {
    let clock = TestClock()

    @Test(arguments: 0..<20 as Range<UInt64>) func noWindowExceedsTheQuotaAndNothingThatFitsIsRefused(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        let limit = Int.random(in: 1...12, using: &random)
        let quota = RequestQuota(limit: limit, per: .seconds(20), clock: clock)
        var admitted: [Duration] = []
        for _ in 0..<300 {
            clock.advance(by: .seconds(Int.random(in: 0...4, using: &random)))
            let (count, now) = (Int.random(in: 0...5, using: &random), clock.now.offset)
            let fits = admitted.filter { now - $0 < .seconds(20) }.count + count <= limit
            #expect(quota.tryAcquire(count) == fits)
            if fits { admitted += Array(repeating: now, count: count) }
        }
    }

    @Test func aTapASecondOfFiveQueriesGetsFiftyInTheFirstMinute() {
        let quota = RequestQuota(limit: 50, per: .seconds(60), clock: clock)
        let taps = (0..<61).filter { _ in
            defer { clock.advance(by: .seconds(1)) }
            return quota.tryAcquire(5)
        }
        #expect(taps == Array(0..<10) + [60])
    }

    @Test func waitersGoInOrderAndACancelledOneTakesNothing() async throws {
        let quota = RequestQuota(limit: 3, per: .seconds(60), clock: clock)
        try await quota.acquire(2)
        var waiters: [Task<Duration, any Error>] = []
        for count in [3, 1, 3] {
            waiters.append(
                Task {
                    try await quota.acquire(count)
                    return clock.now.offset
                })
            try await until { quota.waiterCount == waiters.count }
        }
        #expect(!quota.tryAcquire())
        waiters[0].cancel()
        await #expect(throws: CancellationError.self) { try await waiters[0].value }
        #expect(try await waiters[1].value == .zero)
        try await clock.waitForSleeper(dueIn: .seconds(60))
        clock.advance(by: .seconds(60))
        #expect(try await waiters[2].value == .seconds(60))
        #expect(clock.sleeperCount == 0)
    }

    @Test func aCrowdIsAdmittedAWindowAtATime() async throws {
        let quota = RequestQuota(limit: 10, per: .seconds(1), clock: clock)
        let inbox = Inbox<Duration>()
        for _ in 0..<100 {
            Task {
                try await quota.acquire()
                inbox.add(clock.now.offset)
            }
        }
        try await until { quota.waiterCount == 90 }
        for second in 0..<10 {
            for _ in 0..<10 { #expect(await inbox.next() == .seconds(second)) }
            clock.advance(by: .seconds(1))
        }
    }

    @Test func whatCouldNeverFitIsAnError() async {
        let quota = RequestQuota(limit: 3, per: .seconds(1), clock: clock)
        await #expect(throws: RequestQuota.OverLimit(count: 4, limit: 3)) { try await quota.acquire(4) }
    }
}
