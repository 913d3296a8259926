import Foundation
import HangarTesting
import Testing

@testable import HangarKit

@MainActor @Suite(.timeLimit(.minutes(2))) struct PacedActionTests {
    let clock = TestClock()
    let inbox = Inbox<String>()

    @Test func debouncerDeliversOnceInputIsQuiet() async throws {
        let debouncer = Debouncer(for: .seconds(3), clock: clock, action: inbox.add)
        debouncer.send("s")
        clock.advance(by: .seconds(2))
        debouncer.send("sw")
        try await clock.waitForSleeper(dueIn: .seconds(3))
        #expect(inbox.all == [])
        #expect(clock.sleeperCount == 1)
        clock.advance(by: .seconds(3))
        #expect(await inbox.next() == "sw")
        #expect(clock.sleeperCount == 0)
        withExtendedLifetime(debouncer) {}
    }

    @Test func flushCancelAndReleaseLeaveNoTimer() async throws {
        var debouncer: Debouncer? = Debouncer(for: .seconds(3), clock: clock, action: inbox.add)
        for (value, stop) in [
            ("a", { debouncer?.flush() }), ("b", { debouncer?.cancel() }), ("c", { debouncer = nil }),
        ] {
            debouncer?.flush()
            debouncer?.send(value)
            try await clock.waitForSleepers()
            stop()
            #expect(inbox.all == ["a"])
            #expect(clock.sleeperCount == 0)
        }
    }

    @Test func throttlerAnswersAtOnceAndItsTimerDeliversTheLatest() async {
        let throttler = Throttler(for: .seconds(1), clock: clock, action: inbox.add)
        for tap in ["a", "b", "c"] { throttler.send(tap) }
        #expect(inbox.all == ["a"])
        clock.advance(by: .seconds(1))
        #expect(await [inbox.next(), inbox.next()] == ["a", "c"])
        throttler.send("d")
        throttler.cancel()
        clock.advance(by: .seconds(1))
        throttler.send("e")
        #expect(inbox.all == ["a", "c", "e"])
    }

    @Test func onlyTheLatestWorkIsDeliveredAndItRunsOffTheMainThread() async {
        let gate = Gate()
        let started = Inbox<Bool>()
        let search = LatestWork<String> { inbox.add((try? $0.get()) ?? "failed") }
        search.run {
            started.add({ Thread.isMainThread }())
            await gate.wait()
            return "stale"
        }
        let first = search.task
        #expect(await started.next() == false)
        search.run { "fresh" }
        await inbox.next()
        gate.open()
        await first?.value
        search.run { throw Trouble() }
        await search.task?.value
        #expect(inbox.all == ["fresh", "failed"])
    }
}
