import HangarFleet
import HangarLifecycle
import HangarTesting
import Testing

@testable import HangarKit

@Suite(.timeLimit(.minutes(2))) struct CacheTests {
    @Test func keepsTheMostRecent() {
        let cache = Cache<Int, Int>(countLimit: 3)
        for key in 1...10 { cache[key] = key }
        #expect((1...10).compactMap { cache[$0] } == [8, 9, 10])
    }

    @Test(arguments: 0..<10 as Range<UInt64>) func agreesWithAPlainList(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        let cache = Cache<Int, Int>(countLimit: 6, costLimit: 40) { $0 }
        var model: [(key: Int, cost: Int)] = []
        for _ in 0..<500 {
            let key = Int.random(in: 0..<12, using: &random)
            let before = model.firstIndex { $0.key == key }.map { model.remove(at: $0) }
            if Bool.random(using: &random) {
                #expect(cache[key] == before?.cost)
                if let before { model.append(before) }
            } else {
                let cost = [nil, 0, 1, 3, 5, 9, 20, 41].randomElement(using: &random) ?? nil
                cache[key] = cost
                if let cost, cost <= 40 { model.append((key, cost)) }
                while model.count > 6 || model.map(\.cost).reduce(0, +) > 40 { model.removeFirst() }
            }
            #expect(cache.count == model.count)
            #expect(cache.totalCost == model.map(\.cost).reduce(0, +))
        }
    }

    @Test func entriesExpireHoweverOftenTheyAreRead() async throws {
        let clock = TestClock()
        let cache = Cache<[String], String>(lifetime: .seconds(60), clock: clock)
        cache[["cafe", "Oslo"]] = "old"
        clock.advance(by: .seconds(59))
        #expect(cache[["cafe", "Oslo"]] == "old")
        #expect(cache[["cafe", "Rome"]] == nil)
        clock.advance(by: .seconds(1))
        #expect(cache[["cafe", "Oslo"]] == nil)
        #expect(cache.count == 0)
        #expect(try await cache.value(for: ["cafe", "Oslo"]) { "new" } == "new")
    }

    @Test func shrinksInTheBackgroundAndEmptiesUnderPressure() {
        let lifecycle = Lifecycle()
        let cache = Cache<Int, Int>(
            countLimit: 100, costLimit: .max, lifetime: nil, stopwatch: Stopwatch(TestClock()), lifecycle: lifecycle
        ) { _ in 1 }
        for key in 1...8 { cache[key] = key }
        lifecycle.isInBackground = true
        lifecycle.isInBackground = true
        #expect((1...8).compactMap { cache[$0] } == [7, 8])
        lifecycle.noteMemoryPressure()
        #expect(cache.count == 0)
        #expect(cache.totalCost == 0)
    }

    @Test func aValueMayUseTheCacheAsItIsReleased() {
        final class Noisy: Sendable {
            let onRelease: @Sendable () -> Void
            init(_ onRelease: @escaping @Sendable () -> Void) { self.onRelease = onRelease }
            deinit { onRelease() }
        }
        let cache = Cache<Int, Noisy>(countLimit: 1)
        let counts = Inbox<Int>()
        for key in [1, 2, 2] { cache[key] = Noisy { counts.add(cache.count) } }
        cache.removeAll()
        #expect(counts.all == [1, 1, 0])
    }

    @Test func aSharedLoadIsCancelledOnlyWhenItsLastCallerGoes() async throws {
        let cache = Cache<String, Int>()
        let clock = TestClock()
        let callers = (0..<3).map { _ in
            Task {
                try await cache.value(for: "a") {
                    try await clock.sleep(for: .seconds(1))
                    return 1
                }
            }
        }
        try await until { cache.callerCount(for: "a") == 3 }
        try await clock.waitForSleepers()
        for caller in callers {
            #expect(clock.sleeperCount == 1)
            caller.cancel()
            await #expect(throws: CancellationError.self) { try await caller.value }
        }
        #expect(clock.sleeperCount == 0)
        #expect(try await cache.value(for: "a") { 2 } == 2)
        #expect(cache["a"] == 2)
    }

    @Test func aFailureReachesEveryCallerAndIsNotKept() async throws {
        let cache = Cache<String, Int>()
        let gate = Gate()
        let loads = Inbox<Void>()
        let callers = (0..<5).map { _ in
            Task {
                try await cache.value(for: "a") {
                    loads.add(())
                    await gate.wait()
                    throw Trouble()
                }
            }
        }
        try await until { cache.callerCount(for: "a") == 5 }
        gate.open()
        for caller in callers { await #expect(throws: Trouble()) { try await caller.value } }
        #expect(loads.all.count == 1)
        #expect(try await cache.value(for: "a") { 2 } == 2)
    }

    @Test(arguments: [true, false]) func aLoadDoesNotUndoALaterChange(clears: Bool) async throws {
        let cache = Cache<String, Int>()
        let gate = Gate()
        let caller = Task {
            try await cache.value(for: "a") {
                await gate.wait()
                return 1
            }
        }
        try await until { cache.callerCount(for: "a") == 1 }
        if clears { cache.removeAll() } else { cache["a"] = 2 }
        gate.open()
        #expect(try await caller.value == 1)
        #expect(cache["a"] == (clears ? nil : 2))
    }

    @Test func manyThreadsReadWriteLoadAndCancel() async {
        let cache = Cache<Int, Int>(countLimit: 8)
        await withTaskGroup(of: Void.self) { group in
            for worker in 0..<8 {
                group.addTask {
                    for key in (0..<200).map({ ($0 + worker) % 20 }) {
                        let load = Task { try await cache.value(for: key) { key * 2 } }
                        if key % 3 == 0 { load.cancel() } else { cache[key + 1] = key * 2 + 2 }
                        let value = try? await load.value
                        #expect(value == key * 2 || value == nil && key % 3 == 0)
                    }
                }
            }
        }
        #expect(cache.count == 8)
    }
}
