import HangarKit
import HangarTesting
import Testing

@Suite(.timeLimit(.minutes(2))) struct PacedSequenceTests {
    let clock = TestClock()
    let inbox = Inbox<Int>()
    let input = AsyncStream<Int>.makeStream()

    @Test func debouncesAndEndsWithItsBase() async throws {
        let loop = Task {
            for await value in input.stream.debounced(for: .seconds(3), clock: clock) { inbox.add(value) }
        }
        for value in 1...3 {
            input.continuation.yield(value)
            try await clock.waitForSleeper(dueIn: .seconds(3))
            clock.advance(by: .seconds(2))
        }
        input.continuation.finish()
        #expect(inbox.all == [])
        clock.advance(by: .seconds(1))
        await loop.value
        #expect(inbox.all == [3])
        #expect(clock.sleeperCount == 0)
    }

    @Test func aTimerDeliversTheTrailingValueOfAThrottle() async throws {
        let loop = Task {
            for await value in input.stream.throttled(for: .seconds(5), clock: clock) { inbox.add(value) }
        }
        input.continuation.yield(1)
        #expect(await inbox.next() == 1)
        for value in 2...3 {
            input.continuation.yield(value)
            try await clock.waitForSleeper(dueIn: .seconds(5))
            clock.advance(by: .seconds(5))
            #expect(await inbox.next() == value)
        }
        input.continuation.finish()
        await loop.value
    }

    @Test func aSlowLoopGetsTheNewestAndNoBacklog() async throws {
        var values = input.stream.throttled(for: .seconds(5), clock: clock).makeAsyncIterator()
        input.continuation.yield(0)
        #expect(await values.next() == 0)
        for value in 1...3 {
            input.continuation.yield(value)
            try await clock.waitForSleeper(dueIn: .seconds(5))
            clock.advance(by: .seconds(5))
        }
        input.continuation.finish()
        var rest: [Int] = []
        while let value = await values.next() { rest.append(value) }
        #expect(rest.last == 3)
        #expect(!rest.contains(1))
    }

    @Test func theHeldValueComesBeforeTheBasesError() async throws {
        let failing = AsyncThrowingStream<Int, any Error> {
            $0.yield(1)
            $0.finish(throwing: Trouble())
        }
        let loop = Task {
            for try await value in failing.debounced(for: .seconds(1), clock: clock) { inbox.add(value) }
        }
        try await clock.waitForSleepers()
        clock.advance(by: .seconds(1))
        await #expect(throws: Trouble()) { try await loop.value }
        #expect(inbox.all == [1])
    }

    @Test(arguments: [true, false]) func cancellingOrLeavingTheLoopStopsTheBase(cancels: Bool) async throws {
        let ended = Inbox<Void>()
        input.continuation.onTermination = { _ in ended.add(()) }
        let loop = Task { await input.stream.debounced(for: .seconds(1), clock: clock).first { _ in true } }
        input.continuation.yield(1)
        try await clock.waitForSleepers()
        if cancels { loop.cancel() } else { clock.advance(by: .seconds(1)) }
        #expect(await loop.value == (cancels ? nil : 1))
        #expect(await ended.next() != nil)
        #expect(clock.sleeperCount == 0)
    }

    // Repeated, since it is a race: an element may be on its way in as the loop is cancelled.
    @Test func aCancelledLoopEndsWithNoTimerLeft() async throws {
        var left = 0
        for _ in 0..<500 {
            let clock = TestClock()
            let input = AsyncStream<Int>.makeStream()
            let loop = Task {
                for await value in input.stream.debounced(for: .seconds(1), clock: clock) { inbox.add(value) }
                return clock.sleeperCount
            }
            input.continuation.yield(1)
            try await clock.waitForSleepers()
            input.continuation.yield(2)
            loop.cancel()
            left += await loop.value + clock.sleeperCount
        }
        #expect(left == 0)
        #expect(inbox.all == [])
    }
}
