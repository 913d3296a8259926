import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Servers: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        @Test func everyOneOfManyLoopsHasItsStackAndItsOwnLabel() throws {
            try play("loops")
            let hangs = try events.filter { $0.executor.text == "loop" && $0.causes[0].function.text == "doze(_:)" }
            #expect(Set(hangs.map(\.watched.text)).count == 64)
            #expect(hangs.allSatisfy { $0.watched.text == "loop \($0.labels.request.text ?? "")" })

            let report = try scratch.json(["report", "reports", "--symbols", subject])
            let rate = try #require(report.releases[0].metrics.hangRate.mean.number)
            #expect(rate > 0)
            #expect(rate <= 3600)
            let text = try scratch.hangar(["report", "reports", "--symbols", subject]).output.flowed
            #expect(text.contains("any of the 66 loops"))
            #expect(text.contains("Every connection on this event loop waits"))
            #expect(!text.contains("main thread"))
        }

        @Test(arguments: ["touch go", "kill -TERM $!"]) func aMainThreadThatIsParkedIsNoHang(ending: String) throws {
            try play("parked", then: ending)
            try play("nothing")
            #expect(try !events.contains { $0.duration.number ?? 0 > 1 })
            #expect(try scratch.json(["report", "reports"]).releases[0].exits.foreground.normal.number == 2)
        }

        @Test func aMainThreadThatPollsAListeningSocketIsParked() throws {
            try play("parked --poll-listener", then: "touch go")
            #expect(try !events.contains { $0.duration.number ?? 0 > 1 })
        }

        @Test func aMainThreadThatPollsOnePipeHangs() throws {
            try play("parked --poll-pipe", then: "await 'ls reports/*.ongoing.json'; touch go")
            #expect(try #require(event(in: "park()").duration.number) > 1)
        }

        @Test func anIdleRunCountsUpToTheSignalThatEndedIt() throws {
            try play("parked", then: "kill -TERM $!")
            try play("nothing")
            let seconds = try scratch.json(["report", "reports"]).releases[0].metrics.foregroundTime.p90
            #expect(try #require(seconds.number) > 1)
        }

        @Test func aParkedMainThreadHangsOnceWorkWaitsForIt() throws {
            try play("parked --needed", then: "await 'ls reports/*.ongoing.json'; touch go")
            #expect(try #require(event(in: "park()").duration.number) > 1)
        }

        @Test func aWatchEndsWithItsLoopOrItsToken() throws {
            #expect(try play("closed").output == "dropped\n0 more\n")
            #expect(try !events.contains { $0.watched.text != "main" && $0.duration.number ?? 0 > 0.9 })
        }

        /// The scene fails unless the pings stop.
        @Test func anIdleLoopIsLeftAloneAndItsNextHangIsStillCaught() throws {
            try stalls("dormant")("dormant").expect(in: nil)
        }

        @Test func aShortThresholdReportsMoreAndLeavesTheRateAlone() throws {
            let words = try play("brief").output.split(whereSeparator: \.isWhitespace)
            try #require(words.starts(with: ["loop", "0", "brief"]))
            let told = try #require(Double(words[3]))
            #expect(told > 0.04)
            #expect(
                try events.contains { $0.labels.step.text == "brief" && abs(($0.duration.number ?? 0) - told) < 1e-6 })
            let hasLongHang = try events.contains { $0.duration.number ?? 0 >= 0.25 }
            #expect(
                try hasLongHang || scratch.json(["report", "reports"]).releases[0].metrics.hangRate.mean.number == 0)
        }

        @Test func aHangInTheBackgroundIsKeptApartAndSoIsSuchALaunch() throws {
            try play("background")
            #expect(
                try event(in: "doze(_:)", kind: "backgroundHang").explanation.text?.contains("no hang rate") == true)
            #expect(try scratch.json(["report", "reports"]).releases[0].metrics.launchTime.mean.number == nil)
        }

        @Test(arguments: ["1", "0"]) func aPrewarmedLaunchHasNoLaunchTime(prewarm: String) throws {
            try play("launched", environment: ["ActivePrewarm": prewarm])
            let time = try scratch.json(["report", "reports"]).releases[0].metrics.launchTime.mean.number
            #expect((time == nil) == (prewarm == "1"))
        }

        @Test func aSignpostHasItsOwnThreadsCPUTime() throws {
            try play("signpost")
            let signpost = try scratch.json(["report", "reports"]).releases[0].signposts[0]
            #expect(try #require(signpost.cpuTime.mean.number) < 0.02)
        }

        @Test func threadsThatLiveBrieflyAreRecorded() throws {
            try play("mayflies")
            let samples = try scratch.shell(#"grep -c '^\["sample"' run.hangar"#)
            // They use 500 ms of CPU, which is 125 ticks.
            #expect(try #require(Int(samples.dropLast())) > 75)
        }

        @Test func steadyGrowthIsReportedBeforeTheKillAndExplainsIt() throws {
            // The limit is a parent's.
            for (name, text) in ["cgroup.procs": "", "memory.max": "1000000000", "memory.current": "900000000"] {
                try scratch.write(name, text + "\n")
            }
            try scratch.write("cgroup/memory.max", "max\n")
            try scratch.write("cgroup/memory.events", "oom_kill 0\n")
            try play(
                "leak",
                then: """
                    await 'ls reports/*growth*'; await grep -qs memory said
                    kill -9 $!; echo oom_kill 1 > cgroup/memory.events
                    """)
            let growth = try #require(events.first { $0.kind.text == "growth" }).growth
            #expect(try #require(growth.labels["route=/export"].number) > 16e6)
            #expect(try scratch.hangar(["report", "reports"]).output.flowed.contains("growth under route=/export"))

            let kill = try ending()
            #expect(kill.reason.text == "memoryLimit")
            #expect(
                try kill.explanation.text?.contains(Regex(#"grown from \d+ MB to \d+ MB.* under route=/export"#))
                    == true)
            #expect(try scratch.hangar(["ingest", "reports", "--symbols", subject]).status == 0)
            let stored = try scratch.json(["show"]).events.items.first { $0.kind.text == "growth" }
            #expect(stored?.growth.raw as? NSDictionary == growth.raw as? NSDictionary)
        }
    }
}
