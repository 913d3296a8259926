import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Concurrency: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        @Test func aTaskThatBlocksOneThreadOfThePoolIsNamedWithItsOwnLabel() throws {
            try play("semaphore")
            let hang = try event(in: "waitForSemaphore(_:)")
            #expect(hang.watched.text == "cooperative pool")
            #expect(hang.labels.route.text == "/export")
            let text = try scratch.hangar(["report", "reports", "--symbols", subject]).output.flowed
            #expect(text.contains("The cooperative pool has one thread for each core"))
        }

        @Test(arguments: [
            ("taskOnMutex", "withPthreadMutex(_:)", "lockWait"), ("taskOnPipe", "readSlowPipe()", "synchronousRequest"),
        ])
        func aTaskThatBlocksOnALockOrAPipeGetsAdviceThatFits(scene: String, function: String, pattern: String) throws {
            try play(scene)
            #expect(try event(in: function).watched.text == "cooperative pool")
            let causes = try scratch.json(["report", "reports", "--symbols", subject]).causes.items
            let advice = try #require(causes.first { $0.function.text == function }).advice[0]
            #expect(advice.pattern.text == pattern)
            #expect(advice.fix.text?.contains("await it through a continuation") == true)
        }

        @Test func aStarvedPoolShowsWhatEachOfItsThreadsWasDoing() throws {
            try play("pool")
            let hangs = try scratch.json(["show", "reports", "--symbols", subject, "--threads"]).events.items
            let hang = try #require(hangs.max { $0.duration.number ?? 0 < $1.duration.number ?? 0 })
            let doings = hang.threads.items.map { Set($0.stack.items.map(\.function.text)) }
            let cores = ProcessInfo.processInfo.activeProcessorCount
            #expect(doings.filter { $0.contains("compute(_:)") }.count == 1)
            #expect(doings.filter { $0.contains("doze(_:)") }.count == cores - 1)
        }

        @Test func aTaskThatStaysBlockedHidesNoOther() throws {
            try play("beside")
            #expect(try #require(event(in: "doze(_:)").duration.number) < 1.5)
            #expect(try #require(event(in: "waitForSemaphore(_:)").duration.number) > 1.5)
        }

        @Test func oneBlockedTaskDoesNotMakeARequestToEndAKill() throws {
            try play("heldTask", then: "await 'ls reports/*.ongoing.json'; kill -TERM $!")
            #expect(try play("heir").output == "normal reported\n")
        }

        @Test(arguments: ["healthy", "succession"]) func aPoolThatKeepsUpIsNotHanging(scene: String) throws {
            try play(scene)
            #expect(try !events.contains { $0.executor.text == "pool" && $0.duration.number ?? 0 > 0.7 })
        }

        @Test func aStallInAsyncCodeShowsItsAwaitingCallers() throws {
            try play("awaiting")
            let stack = try event(in: "doze(_:)").stack.items
            let names = stack.filter { $0.awaiting.number == 1 }.map(\.function.text)
            #expect(names.starts(with: ["middle()", "outer()"]))
            #expect(try scratch.hangar(["show", "reports", "--symbols", subject]).output.contains("(awaiting)"))
        }

        @Test func aWatchedActorHasItsStacksAndThePoolDoesNotRepeatThem() throws {
            try play("actor")
            #expect(try event(in: "work(rounds:)").watched.text == "Ledger")
            #expect(try events.filter { $0.causes[0].function.text == "doze(_:)" }.map(\.watched.text) == ["Ledger"])
        }

        @Test func theToolchainsLibrariesAreNamedWithNoFlag() throws {
            try play("semaphore")
            let stack = try event(in: "waitForSemaphore(_:)").stack.items
            #expect(stack.contains { $0.binary.text == "libdispatch.so" && $0.function.text?.contains("sema") == true })
        }

        @Test(arguments: [
            ("fatalError", "giveUp()", #"no "cart" 7"#), ("try", "insist()", "CancellationError"),
            ("precondition", "demand(_:)", "count is 0"), ("taskOverflow", "descend(_:)", "ran out of stack"),
            ("threadOverflow", "descend(_:)", "ran out of stack"),
        ])
        func aCrashCanBeReadAtOnceAndCountsOnceAfterARestart(scene: String, function: String, words: String) throws {
            try play(scene, environment: ["SWIFT_BACKTRACE": "enable=no"])
            let crash = try event(in: function, kind: "crash")
            #expect(crash.explanation.text?.contains(words) == true)
            #expect(crash.termination.stackOverflow.number == (scene.hasSuffix("Overflow") ? 1 : 0))
            try play("nothing")
            #expect(try events.filter { $0.kind.text == "crash" }.count == 1)
        }
    }
}
