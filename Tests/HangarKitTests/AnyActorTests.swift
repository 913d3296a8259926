import HangarKit
import HangarTesting
import Testing

@Suite struct AnyActorTests {
    private actor Index {
        private let clock: TestClock
        private let output: AsyncStream<String>.Continuation
        private lazy var debouncer = Debouncer<String>(for: .seconds(1), clock: clock) { [weak self] text in
            self?.assumeIsolated { $0.note(text) }
        }
        private lazy var throttler = Throttler<String>(for: .seconds(2), clock: clock) { [weak self] text in
            self?.assumeIsolated { $0.note(text) }
        }
        private lazy var search = LatestWork<String> { [weak self] result in
            self?.assumeIsolated { $0.note((try? result.get()) ?? "") }
        }

        init(clock: TestClock, output: AsyncStream<String>.Continuation) {
            self.clock = clock
            self.output = output
        }

        func debounce(_ values: String...) { for value in values { debouncer.send(value) } }

        func throttle(_ values: String...) { for value in values { throttler.send(value) } }

        func find(_ values: String...) { for value in values { search.run { value } } }

        private func note(_ value: String) { output.yield(value) }
    }

    @Test func eachDeliversOnTheActorThatUsesIt() async throws {
        let clock = TestClock()
        let output = AsyncStream<String>.makeStream()
        let index = Index(clock: clock, output: output.continuation)
        var delivered = output.stream.makeAsyncIterator()

        await index.debounce("s", "swift")
        clock.advance(by: .seconds(1))
        #expect(await delivered.next() == "swift")

        await index.throttle("1", "2", "3")
        clock.advance(by: .seconds(2))
        #expect(await delivered.next() == "1")
        #expect(await delivered.next() == "3")

        await index.find("old", "new")
        #expect(await delivered.next() == "new")
        withExtendedLifetime(index) {}
    }

    @Test func aCacheFreesWhatHasExpiredWithoutBeingAsked() async {
        final class Tracked: Sendable {
            let freed: AsyncStream<Void>.Continuation

            init(_ freed: AsyncStream<Void>.Continuation) { self.freed = freed }

            deinit { freed.finish() }
        }
        let clock = TestClock()
        let freed = AsyncStream<Void>.makeStream()
        let cache = Cache<Int, Tracked>(lifetime: .seconds(10), clock: clock)
        cache[1] = Tracked(freed.continuation)
        clock.advance(by: .seconds(10))
        for await _ in freed.stream {}
        #expect(cache.count == 0)
    }
}
