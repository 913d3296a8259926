import HangarKit
import HangarTesting
import Testing

@MainActor @Suite struct PrefetcherTests {
    let clock = TestClock()
    let prepared = Inbox<Int>()
    let cancelled = Inbox<Int>()

    /// Each row takes 3 ms.
    func makePrefetcher(lookahead: Int) -> Prefetcher<Int> {
        let prefetcher = Prefetcher<Int>(
            lookahead: lookahead, clock: clock,
            prepare: {
                prepared.add($0)
                clock.advance(by: .milliseconds(3))
            }, cancel: cancelled.add)
        prefetcher.rows = Array(0..<100)
        return prefetcher
    }

    @Test func preparesTheNearestRowsThatFitBeforeTheDeadline() {
        let prefetcher = makePrefetcher(lookahead: 4)
        prefetcher.show(10..<15)
        #expect(prefetcher.prepareRows(within: .zero) == 0)
        #expect(prefetcher.prepareRows(within: .milliseconds(8)) == 2)
        #expect(clock.now.offset == .milliseconds(6))
        #expect(prefetcher.prepareRows(within: .milliseconds(2)) == 0)
        #expect(prefetcher.prepareRows(within: .seconds(1)) == 2)
        #expect(prepared.all == [15, 16, 17, 18])
    }

    @Test func aReversalCancelsWhatWasAheadButNotWhatWasShown() {
        let prefetcher = makePrefetcher(lookahead: 3)
        for visible in [10..<15, 11..<16, 10..<15] {
            prefetcher.show(visible)
            prefetcher.prepareRows(within: .seconds(1))
        }
        #expect(prepared.all == [15, 16, 17, 18, 9, 8, 7])
        #expect(cancelled.all.sorted() == [16, 17, 18])
    }

    @Test func requestsMayComeUnorderedAndRepeated() {
        let prefetcher = makePrefetcher(lookahead: 0)
        prefetcher.show([2, 0, 1])
        for _ in 0..<2 {
            prefetcher.request([6, 3, 6, 1, 500, 5, 4])
            prefetcher.cancel([4, 4, 77])
            prefetcher.prepareRows(within: .seconds(1))
        }
        prefetcher.cancel([5, 5])
        #expect(prepared.all == [3, 5, 6])
        #expect(cancelled.all == [5])
    }

    @Test func followsRowsThatComeAndGoUpToTheEndsOfTheList() {
        let prefetcher = makePrefetcher(lookahead: 5)
        prefetcher.show(95..<98)
        prefetcher.prepareRows(within: .seconds(1))
        prefetcher.rows = Array(90..<99) + [200, 200]
        prefetcher.prepareRows(within: .seconds(1))
        #expect(prepared.all == [98, 99, 200])
        #expect(cancelled.all == [99])
        prefetcher.rows = []
        #expect(cancelled.all.sorted() == [98, 99, 200])
    }

    @Test func aSlowRowDoesNotStopPrefetchingForGood() {
        let prefetcher = makePrefetcher(lookahead: 2)
        prefetcher.show(0..<1)
        for _ in 0..<20 { prefetcher.prepareRows(within: .milliseconds(1)) }
        #expect(prepared.all == [1, 2])
    }
}
