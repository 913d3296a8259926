import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Hangs: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        @Test(arguments: ["--async-main", "--run-loop"]) func eachStallHasItsFunctionLengthAndState(mode: String) throws
        {
            let stall = try stalls("stalls", mode)
            for step in ["launch", "sleep"] {
                try stall(step).expect(in: "doze(_:)")
                #expect(try stall(step).seconds("blocked") > 0.3 - stall(step).tolerance - stall(step).starved)
                #expect(try stall(step).hang.calls[0].name.text == "clock_nanosleep")
            }
            try stall("compute").expect(in: "work(rounds:)")
            #expect(try stall("compute").seconds("blocked") < stall("compute").tolerance)
            let short = try stall("short")
            #expect(short.hangs.isEmpty || short.length + short.noise > 0.215)
            // Nearly all of it is spent in the monitor's own functions.
            try stall("borrowed").expect(in: "relabel(_:_:)")

            // Bursts are sampled, so their split is good to a few standard errors.
            let mixed = try stall("mixed")
            try mixed.expect(in: nil)
            #expect(try abs(mixed.seconds("running") - mixed.ran) < 0.17 + mixed.noise)
            #expect(Set(mixed.hang.causes.items.map(\.function.text)).isSuperset(of: ["doze(_:)", "work(rounds:)"]))
            let sum = try mixed.seconds("running") + mixed.seconds("blocked") + mixed.seconds("starved")
            #expect(try abs(sum - #require(mixed.hang.duration.number)) < 1e-6)
        }

        @Test func aWaitNamesItsFileSocketOrTheLocksHolder() throws {
            let stall = try stalls("waits")
            for (step, function, call, target) in [
                ("pipe", "readSlowPipe()", "read", "^pipe$"),
                ("socket", "readSlowSocket()", "recvfrom", #"^socket 127\.0\.0\.1:\d+$"#),
                ("file", "waitForFileLock()", "flock", #"^/.*/orders\.db$"#),
            ] {
                try stall(step).expect(in: function)
                let hang = try stall(step).hang
                #expect(hang.calls[0].name.text == call)
                #expect(try hang.calls[0].target.text?.contains(Regex(target)) == true)
                #expect(hang.lockHolder.isNull)
            }
            for lock in ["NSLock", "Mutex", "pthread"] {
                try stall(lock).expect(in: nil)
                let hang = try stall(lock).hang
                #expect(hang.calls[0].name.text == "futex")
                #expect(hang.lockHolder.items.contains { $0.function.text == "compute(_:)" }, "\(lock)")
            }

            #expect(try scratch.hangar(["ingest", "reports", "--symbols", subject]).status == 0)
            #expect(
                try NSArray(array: scratch.json(["show"]).events.items.compactMap(\.raw))
                    == NSArray(array: events.compactMap(\.raw)))
        }

        @Test func timeWithoutACPUIsStarved() throws {
            let stall = try stalls("starved")("starved")
            try stall.expect(in: "work(rounds:)")
            #expect(try abs(stall.seconds("starved") - stall.starved) < 0.05 + stall.tolerance)
            #expect(try abs(stall.seconds("running") - stall.ran) < 0.05 + stall.tolerance)
        }

        @Test func anExpectedWaitExcusesOnlyItsOwnTimeOnItsOwnThread() throws {
            let stall = try stalls("expected")
            try stall("prompt").expect(in: "doze(_:)")
            #expect(try stall("prompt").hang.expected.text == "Face ID")
            let both = try stall("both")
            try both.expect(in: "work(rounds:)", lasting: both.length - 0.6)
            #expect(both.hang.expected.isNull)
            #expect(!both.hang.causes.items.contains { $0.function.text == "doze(_:)" })
            try stall("bystander").expect(in: "doze(_:)")
            #expect(try stall("bystander").hang.expected.isNull)

            let report = try scratch.json(["report", "reports", "--symbols", subject])
            let counted = try events.filter(\.expected.isNull).compactMap(\.duration.number).reduce(0, +)
            let metrics = report.releases[0].metrics
            let hangTime =
                try #require(metrics.hangRate.mean.number) * #require(metrics.foregroundTime.mean.number) / 3600
            #expect(abs(hangTime / counted - 1) < 0.01)
            let cause = try #require(report.causes.items.first { $0.function.text == "doze(_:)" })
            #expect(cause.events.number == 1)
            #expect(cause.states[0].basis.text == "measured")
        }

        @Test func aQueueAThreadAndAnExecutorCanBeWatched() throws {
            let stall = try stalls("executors")
            for (name, function) in [("queue", "work(rounds:)"), ("loop", "doze(_:)"), ("executor", "work(rounds:)")] {
                try stall(name).expect(in: function)
                #expect(try stall(name).hang.watched.text == name)
            }
            #expect(try stall("prompt").hang.expected.text == "Face ID")
            try stall("actor").expect(in: "doze(_:)")
            // The loop hangs for good once it is no longer watched.
            #expect(
                try !events.contains {
                    $0.watched.text == "loop" && $0.labels.step.text != "loop" && $0.duration.number ?? 0 > 1
                })
        }

        @Test func timeThatCannotBeSampledIsBlamedOnNothing() throws {
            let stall = try stalls("unsampled")("unsampled")
            try stall.expect(in: "doze(_:)")
            #expect(try #require(stall.hang.causes[0].share.number) < (0.2 + stall.tolerance) / stall.length)
        }

        @Test func aThreadThatHoldsUpTheWatcherIsStillHanging() throws {
            try stalls("loader")("loader").expect(in: nil)
        }

        @Test func aHangThatGoesOnIsOnDiskWithinASecondAndThenReplaced() throws {
            let stall = try stalls("ongoing")("ongoing")
            #expect(stall.length < 1 + stall.noise + stall.starved)
            try stall.expect(in: nil)
            #expect(stall.hang.ongoing.number == 0)
            #expect(try !scratch.shell("ls reports").contains("ongoing"))
        }

        @Test func aHangIsStoredOnlyOnceItHasEnded() throws {
            let ingest = "'\(program)' ingest reports --store store"
            try play("held", then: "await 'ls reports/*.ongoing.json'; \(ingest) || true; touch go")
            try scratch.shell(ingest)
            let stored = try scratch.json(["show"]).events.items
            #expect(try stored.count == events.count)
            #expect(stored.allSatisfy { $0.ongoing.number != 1 })
        }

        @Test func aStoppedProcessIsNotHanging() throws {
            try play("idle", then: "kill -STOP $!; sleep 2; kill -CONT $!; touch go")
            #expect(try !events.contains { $0.duration.number ?? 0 > 1.5 })
            #expect(try scratch.json(["report", "reports"]).releases[0].exits.foreground.normal.number == 1)
        }

        @Test func aStopInsideAHangIsTakenOutOfIt() throws {
            let note = "date +%s.%N >> times"
            try play(
                "stopped", then: "\(note); kill -STOP $!; \(note); sleep 2; \(note); kill -CONT $!; \(note); touch go")
            let times = try scratch.shell("cat times").split(separator: "\n").compactMap { Double($0) }
            let said = try scratch.shell("cat said").split(separator: "\n")
            try #require(said.count == 3 && said[2] == "hitches 0")
            let stall = try stalls(said: [said[1]])("stopped")
            let duration = try #require(stall.hang.duration.number)
            #expect(duration > stall.length - (times[3] - times[0]) - stall.tolerance)
            #expect(duration < stall.length - (times[2] - times[1]) + stall.tolerance)
            #expect(stall.hang.calls[0].name.text == "clock_nanosleep")
        }

        /// The child says so if a sleep is cut short, and a deadlock runs into the time limit.
        @Test func samplingInterruptsNothingAndDeadlocksNothing() throws {
            let stall = try stalls("stress")("stress")
            #expect(Set(stall.hang.causes.items.map(\.function.text)).isSuperset(of: ["churn()", "stress(_:)"]))
        }
    }
}
