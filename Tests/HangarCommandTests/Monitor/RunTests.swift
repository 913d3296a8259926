import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Runs: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        @Test func aHangThatNeverEndsIsOnDiskAndBecomesAWatchdogKill() throws {
            try play(
                "forever",
                then: "await 'grep -qs clock_nanosleep reports/*.ongoing.json'; kill -9 $!")
            #expect(try event(in: "doze(_:)").ongoing.number == 1)
            let kill = try ending()
            #expect(kill.kind.text == "watchdog")
            #expect(kill.basis.text == "inferred")
            #expect(kill.causes[0].function.text == "doze(_:)")
            #expect(try !events.contains { $0.ongoing.number == 1 })
        }

        @Test(arguments: [
            ("crash", "crash()", "Program crashed"), ("chained", "crash()", "passed on"),
            ("overflow", "descend(_:)", ""), ("threads", "crash()", ""), ("exiting", "crash()", ""),
        ])
        func aCrashIsReportedAndPassedOn(scene: String, function: String, trace: String) throws {
            let outcome = try play(
                scene, environment: ["SWIFT_BACKTRACE": "enable=\(scene == "crash" ? "yes" : "no"),symbolicate=off"])
            #expect(outcome.status == SIGSEGV)
            #expect((trace.isEmpty || (outcome.output + outcome.errors).contains(trace)))
            let crash = try ending()
            #expect(crash.reason.text == "badAccess")
            #expect(crash.basis.text == "reported")
            #expect(crash.causes[0].function.text == function)
        }

        @Test func aProgramThatWasRemovedFromDiskKeepsItsNameInACrash() throws {
            try scratch.shell(
                """
                mkdir 'old (deleted)'
                cp '\(subject)' 'old (deleted)'
                exec 3< 'old (deleted)/Subject'
                rm 'old (deleted)/Subject'
                SWIFT_BACKTRACE=enable=no /proc/self/fd/3 reports crash || true
                """)
            #expect(try ending().causes[0].function.text == "crash()")
            let reports = try scratch.shell("cat reports/*.json")
            #expect(reports.contains(#""name":"Subject""#))
            #expect(!reports.contains("Subject (deleted)"))
        }

        @Test func aReportNamesTheInstallThatTheProgramGave() throws {
            try play("trap", environment: ["SUBJECT_INSTALL": "host-7", "SWIFT_BACKTRACE": "enable=no"])
            try play("nothing")
            let crashes = {
                try scratch.json(["show", "reports", "--kind", "crash", "--install", $0]).events.items.count
            }
            #expect(try crashes("host-7") == 1)
            #expect(try crashes("host-8") == 0)
        }

        @Test func memoryPressureIsPassedOnAndAnExpiryHandlerIsASignpost() throws {
            for (name, text) in ["events": "oom_kill 1", "max": "1000", "current": "10"] {
                try scratch.write("cgroup/memory.\(name)", text + "\n")
            }
            try play(
                "shutdown", then: "echo 950 > cgroup/memory.current; await grep -qs memoryPressure said; touch go")
            #expect(try scratch.shell("grep -c memoryPressure said") == "1\n")
            let report = try scratch.hangar(["report", "reports"]).output
            #expect(report.contains("Task expiry"))
            #expect(report.contains("upload"))
        }

        @Test func aSwiftTrapIsBlamedOnItsCallerAndPassedOn() throws {
            let outcome = try play("trap", environment: ["SWIFT_BACKTRACE": "enable=yes,symbolicate=off"])
            #expect([SIGILL, SIGTRAP].contains(outcome.status))
            #expect(outcome.errors.contains("Program crashed"))
            let crash = try ending()
            #expect(crash.kind.text == "crash")
            #expect(crash.causes[0].function.text == "trap(_:)")
        }

        @Test(arguments: [
            ("idle", "TERM", "normal reported"), ("idle", "HUP", "normal reported"),
            ("recovering", "KILL", "unknown unknown"),
        ])
        func theNextRunIsToldHowTheLastEnded(scene: String, signal: String, verdict: String) throws {
            try play(scene, then: "kill -\(signal) $!")
            #expect(try play("heir").output == verdict + "\n")
        }

        @Test(arguments: [("-S -t 1", "reported"), ("-t 1", "inferred")])
        func theKernelsCPULimitIsRecognised(limit: String, basis: String) throws {
            try scratch.shell("(ulimit -c 0; ulimit \(limit); exec '\(subject)' reports spin) || true")
            let kill = try ending()
            #expect(kill.reason.text == "cpuLimit")
            #expect(kill.basis.text == basis)
            // The signal goes to whichever thread does not block it.
            #expect(kill.stack.items.isEmpty)
        }

        @Test func anotherProcesssKillForMemoryIsNotThisRuns() throws {
            try scratch.write("cgroup/memory.events", "oom_kill 1\n")
            try play(
                "idle",
                then: """
                    echo oom_kill 77 > cgroup/memory.events
                    await 'grep -qs count.:77 reports/.hangar-runs/*.state'; kill -9 $!
                    """)
            #expect(try ending().reason.text == "unknown")
        }

        @Test(arguments: [
            ("idle", 1, "unknown", "90% of its memory limit"), ("idle", 2, "memoryLimit", "from 1 to 2"),
            ("task", 1, "taskTimeout", "upload"),
        ])
        func aKillIsExplainedOnlyWithEvidence(scene: String, kills: Int, reason: String, evidence: String) throws {
            for (name, text) in ["events": "oom_kill 1", "max": "1000", "current": "950", "stat": "inactive_file 50"] {
                try scratch.write("cgroup/memory.\(name)", text + "\n")
            }
            try play(
                scene,
                then: """
                    await 'grep -qs \(scene == "task" ? "upload" : "memoryShare") reports/.hangar-runs/*.state'
                    await grep -qs memory said
                    kill -9 $!; echo oom_kill \(kills) > cgroup/memory.events
                    """)
            let kill = try ending()
            #expect(kill.reason.text == reason)
            #expect(kill.explanation.text?.contains(evidence) == true)
            let exits = try scratch.json(["report", "reports"]).releases[0].exits
            #expect(exits[scene == "task" ? "background" : "foreground"][reason].number == 1)
            #expect(try scratch.shell("grep memory said") == "memory 900 1000\n")
        }

        /// `strace` attaches as a debugger does.
        @Test(arguments: [(["strace", "-o", "/dev/null", "-e", "trace=none"], "development"), ([], "appStore")])
        func aRunUnderADebuggerIsADevelopmentRun(debugger: [String], channel: String) throws {
            #expect(try scratch.run(debugger + [subject, "reports", "nothing"]).status == 0)
            #expect(try scratch.json(["report", "reports"]).releases[0].channel.text == channel)
        }

        @Test func theSummaryTracksTheFootprint() throws {
            try play("swelling")
            let summary = try scratch.shell("cat reports/*summary*")
            let track = try Value(parsing: summary).summary.footprint.items.compactMap(\.bytes.number)
            try #require(track.count >= 3)
            #expect(track == track.sorted())
            #expect(track[track.count - 1] - track[0] > 20e6)
        }

        @Test func aRunThatSharesTheFolderIsLeftAlone() throws {
            try play("idle", then: "'\(subject)' reports nothing; touch go")
            let exits = try scratch.json(["report", "reports"]).releases[0].exits.foreground
            #expect(exits.raw as? [String: Int] == ["normal": 2])
        }

        @Test func aFolderThatIsRemovedIsMadeAgain() throws {
            try play("idle", then: "mv reports old; await 'grep -qs id reports/.hangar-runs/*.state'; kill -ABRT $!")
            #expect(try ending().reason.text == "abnormal")
        }

        @Test func aReadOnlyFolderCostsOnlyReports() throws {
            try scratch.shell("mkdir -m 555 reports")
            let outcome = try play("unwritable")
            #expect(outcome.status == 0)
            #expect(outcome.output.contains("reports/.hangar-runs: Permission denied"))
        }

        /// A limit on file size stands in for the disk. It also sends a signal that would end the program.
        @Test(arguments: [("ulimit -f 0", "unwritable"), (":", "shrink")])
        func aFullDiskCostsOnlyReportsAndInventsNoKill(limit: String, scene: String) throws {
            let said = try scratch.shell(
                "mkdir -m 777 reports; (\(limit); '\(subject)' reports \(scene); echo status $?) | cat")
            #expect(said.contains("File too large"))
            #expect(said.hasSuffix("status 0\n"))
            #expect(try play("heir").output.isEmpty)
        }

        @Test func aFolderThatCannotBeMadeCostsOnlyReportsAndTheMonitorCanBeTurnedOff() throws {
            #expect(try play("nothing", environment: ["HANGAR_MONITOR": "off"]).status == 0)
            #expect(!FileManager.default.fileExists(atPath: scratch["reports"]))
            try scratch.write("reports", "a file")
            let outcome = try play("release")
            #expect(outcome.status == 0)
            #expect(outcome.output.contains("trouble"))
        }
    }
}
