import Foundation
import TestSupport
import Testing

@Suite struct ExplainCases: CaseSuite {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test(
        arguments: [
            (
                "hang-paging.txt", ["blocked in the kernel, as measured", "ran for 80 ms", "page fault", "58.0 GB"],
                ["With Auto Layout"]
            ),
            ("hang-lock-holder.ips", ["The thread that held the lock was in Pantry.importAll()"], []),
            ("hang-no-app-frames.txt", ["running, as measured", "Fix: Lay out only", "limit of 64 threads"], []),
            (
                "watchdog-idle-main-thread.ips", ["idle in its run loop", "a background task that never ended"],
                ["Move the work"]
            ),
            (
                "unknown-kill-code.ips", ["The report says: Process drew while the screen was in secure mode."],
                ["does not say why"]
            ),
            ("wrong-actor.ips", ["ran off its actor or queue"], ["force unwrap"]),
            ("reporter-text-names.txt", ["in -[Pantry reload]"], ["Larder+0x8a40"]),
            ("jetsam-code-14.ips", ["sustained memory pressure"], ["no evidence"]),
        ] as [(String, [String], [String])])
    func theExplanationUsesTheEvidenceInTheFile(file: String, right: [String], wrong: [String]) throws {
        #expect(try run("ingest explain/\(file)").status == 0)
        for page in [try text("show explain/\(file)"), try text("show")] {
            #expect(right.filter { !page.contains($0) } == [])
            #expect(wrong.filter(page.contains) == [])
        }
    }

    @Test(arguments: [
        ("hang-paging.txt", #"cpu time [\d.]+s"#, "cpu time 4.900s", "The thread was running, as measured"),
        (
            "hang-lock-holder.ips", #"Larder \[\d+\]( \[unique pid \d+\])? thread"#, "cfprefsd [77] thread",
            "a wait on cfprefsd"
        ),
    ])
    func theMeasurementsDecide(file: String, pattern: String, change: String, right: String) throws {
        let report = try String(contentsOfFile: "\(casesFolder)/explain/\(file)", encoding: .utf8)
        try scratch.write("a.txt", report.replacing(Regex(pattern), with: change))
        #expect(try text("show a.txt").contains(right))
    }

    @Test func aFileLockKillIsBlamedOnTheThreadInTheDatabase() throws {
        let saving = [
            SystemReports.Frame("Shop", 500, "sqlite3_step"), SystemReports.Frame("Shop", 300, "Orders.save()"),
        ]
        let facts = #""termination":{"namespace":"RUNNINGBOARD","code":3735883980}"#
        let killed = #""type":"EXC_CRASH","signal":"SIGKILL""#
        try scratch.write(
            "a.ips", SystemReports.json([SystemReports.mainLoop, saving], exception: killed, facts: facts))
        let event = try json("show a.ips --not-mine sqlite3*").events[0]
        #expect(event.shares == ["Orders.save()": 100])
        #expect(event.lockHolder.items.map(\.function.text) == ["sqlite3_step", "Orders.save()"])
    }

    @Test func aSpindumpOfAllProcessesHasTheApp() throws {
        let report = try json("report explain/spindump-all-processes.txt --app com.example.larder")
        #expect(report.shares == ["Pantry.sortAll()": 100])
    }

    @Test(arguments: ["text", "html"])
    func theProcessThatPassedItsOwnLimitLeadsAJetsamReport(format: String) throws {
        let page = try text("report explain/jetsam-31-victims.ips --all --format \(format)")
        let victims = page.matches(of: /(\w+): killed (for passing|to free)/).map { String($0.1) }
        #expect(victims.count == 31)
        #expect(victims.first == "shop")
    }

    @Test(arguments: [
        ("regex", "regularExpression"), ("localized_sort", "collation"), ("html_attributed_string", "htmlImport"),
        ("thread_sleep", "sleep"), ("usleep", "sleep"), ("nested_runloop", "runLoopWait"),
    ])
    func whereLibrariesFitSeveralPatternsNoneIsPrescribed(file: String, truth: String) throws {
        let cause = try json("report explain/advice/\(file).json").causes[0]
        #expect(cause.advice.items.isEmpty)
        #expect(cause.possibilities[0].patterns.items.map(\.text).contains(truth))
        #expect(try text("show explain/advice/\(file).json").contains("no fix is prescribed"))
    }

    @Test(arguments: [
        ("coreml", "modelInference"), ("avsession_start", "captureSession"), ("keychain", "synchronousIPC"),
        ("userdefaults", "synchronousIPC"),
    ])
    func whereLibrariesFitOnePatternItIsPrescribed(file: String, pattern: String) throws {
        #expect(try json("report explain/advice/\(file).json").causes[0].advice.items.map(\.pattern.text) == [pattern])
    }
}
