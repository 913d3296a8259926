import Foundation
import HangarLifecycle
import HangarTesting
import TestSupport
import Testing

@testable import HangarKit

@MainActor private final class FakeSystem: BackgroundTimeSource {
    var remaining: Duration?
    var refuses = false
    var handlers: [@MainActor @Sendable () -> Void] = []
    var ended: [Int] = []

    func begin(named name: String, onExpiry: @escaping @MainActor @Sendable () -> Void) -> Int? {
        if refuses { return nil }
        handlers.append(onExpiry)
        return handlers.count - 1
    }

    func end(_ token: Int) { ended.append(token) }
}

@MainActor @Suite(.timeLimit(.minutes(2))) struct BackgroundTaskTests {
    private let system = FakeSystem()
    let lifecycle = Lifecycle()
    let clock = TestClock()
    var runner: BackgroundTaskRunner { BackgroundTaskRunner(source: system, lifecycle: lifecycle) }

    @Test func eachTaskEndsExactlyOnceHoweverItTurnsOut() async {
        let tasks = [
            runner.start("save") {}, runner.start("save") { throw Trouble() },
            runner.start("sync") { [clock] in try await clock.sleep(for: .seconds(1)) },
            runner.start("upload") { [clock] in try await clock.sleep(for: .seconds(1)) },
        ]
        #expect(lifecycle.state.tasks.values.sorted() == ["save", "save", "sync", "upload"])
        tasks[2].cancel()
        system.handlers[3]()
        var outcomes: [String] = []
        for task in tasks { outcomes.append("\(await task.value)") }
        for handler in system.handlers { handler() }
        #expect(outcomes == ["finished", "failed(HangarKitTests.Trouble())", "cancelled", "expired"])
        #expect(system.ended.sorted() == [0, 1, 2, 3])
        #expect(lifecycle.state.tasks.isEmpty)
    }

    @Test func expiryEndsTheTaskInsideTheHandlerEvenIfTheWorkGoesOn() async {
        let gate = Gate()
        let log = Inbox<String>()
        _ = lifecycle.expiries.add { name in
            log.add("begin \(name)")
            return { log.add("end") }
        }
        let task = runner.start("upload", onExpiry: { log.add("open \(lifecycle.state.tasks.count)") }, work: gate.wait)
        system.handlers[0]()
        #expect(system.ended == [0])
        #expect(log.all == ["begin upload", "open 1", "end"])
        gate.open()
        #expect("\(await task.value)" == "expired")
        #expect(system.ended == [0])
    }

    @Test(arguments: [true, false]) func workIsDeferredWithoutTime(isRefused: Bool) async {
        system.refuses = isRefused
        system.remaining = .seconds(isRefused ? 30 : 4)
        let log = Inbox<String>()
        let task = runner.start("upload", onDefer: { log.add("deferred") }, work: { log.add("ran") })
        #expect("\(await task.value)" == "deferred")
        #expect(log.all == ["deferred"])
        #expect(system.handlers.isEmpty)
    }

    @Test func whatATaskChangesDuringAShutdownIsSaved() async throws {
        let scratch = try Scratch()
        let state = try RestorableState(
            file: URL(fileURLWithPath: scratch["state"]), version: 1, initial: "", migrate: nil, lifecycle: lifecycle,
            onError: { Issue.record($0) })
        let period = ShutdownGracePeriod(.seconds(10), clock: clock, lifecycle: lifecycle)
        lifecycle.isInBackground = true
        BackgroundTaskRunner(source: period, lifecycle: lifecycle).start("upload") { state.value = "uploaded" }
        await period.shutDown()
        #expect(try scratch.shell("cat state").contains("uploaded"))
    }

    @Test(arguments: [8, 11]) func aShutdownWaitsForTasksUpToItsGracePeriod(seconds: Int) async throws {
        let period = ShutdownGracePeriod(.seconds(10), clock: clock, lifecycle: lifecycle)
        let runner = BackgroundTaskRunner(source: period, lifecycle: lifecycle)
        let task = runner.start("upload") { [clock] in try await clock.sleep(for: .seconds(seconds)) }
        #expect(period.remaining == nil)
        let shutdown = Task { await period.shutDown() }
        try await clock.waitForSleepers(2)
        clock.advance(by: .seconds(6))
        #expect(lifecycle.isInBackground)
        #expect(period.remaining == .seconds(4))
        #expect("\(await runner.start("late") {}.value)" == "deferred")
        clock.advance(by: .seconds(min(seconds, 10) - 6))
        await shutdown.value
        #expect("\(await task.value)" == (seconds < 10 ? "finished" : "expired"))
        #expect(lifecycle.state.tasks.isEmpty)
        #expect(clock.sleeperCount == 0)
    }
}
