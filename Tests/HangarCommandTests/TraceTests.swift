import Foundation
import TestSupport
import Testing

@Suite struct TraceCommandTests {
    private let scratch: Scratch
    private let busy = Exports.profile(
        Exports.busy(100..<175, Exports.stack("Foundation/JSONDecoder.decode", "decode()", "load()"))
            + Exports.busy(175..<200, Exports.stack("load()"))
            + Exports.busy(100..<110, on: 2, Exports.stack("resize()")))

    init() throws { scratch = try Scratch() }

    /// Exports can follow one another on standard input.
    private func json(_ exports: String..., flags: [String] = []) throws -> Value {
        try scratch.json(["trace", "-"] + flags, input: exports.joined())
    }

    private func text(_ exports: String...) throws -> String {
        let outcome = try scratch.hangar(["trace", "-"], input: exports.joined())
        #expect(outcome.status == 0)
        #expect(outcome.output.widestLine <= 80)
        return outcome.output.flowed
    }

    @Test func aHangGetsTheCausesOfItsOwnThreadAndTime() throws {
        let trace = try json(Exports.hangs([(100, 100)]), busy)
        let hang = trace.hangs[0]
        #expect(trace.samples.number == 110)
        #expect(hang.start.number == 0.1)
        #expect(hang.duration.number == 0.1)
        #expect(hang.samples.number == 100)
        #expect(hang.causes.items.map(\.function.text) == ["decode()", "load()"])
        #expect(hang.causes[0].share.number == 0.75)
        #expect(hang.states.running.number == 0.1)
        #expect(hang.states.basis.text == "inferred")
        #expect(hang.states.starved.isNull)
        #expect(
            trace.causes.items.map { "\($0.kind.text!) \($0.function.text!)" } == [
                "hang decode()", "hang load()", "profile resize()",
            ])
        #expect(trace.causes[0].id.text == hang.causes[0].id.text)
        #expect(trace.causes[0].source.text == "instruments")
        #expect(
            try json(Exports.hangs([(100, 100)]), busy, flags: ["--not-mine", "decode*"]).causes[0].share.number == 1)
        #expect(
            try text(Exports.hangs([(100, 100)]), busy).hasPrefix(
                "Shop hung once, for 100 ms, at 0.100 s. That is under the 250 ms from which Apple counts a hang. "
                    + "The top cause is decode(), with 75.0 ms."))
    }

    @Test func anOlderHitchTableWithNoProcessIsStillJoined() throws {
        let table = Exports.table(
            "hitches-summary", "start:start-time duration:duration type-label:string",
            [Exports.span(110, 17) + Exports.cell("string", "Expensive Commit")])
        let hitch = try json(table, busy).hitches[0]
        #expect(hitch.causes[0].function.text == "decode()")
        #expect(hitch.note.text == "Expensive Commit")
    }

    @Test func aFewSamplesInALongWaitDoNotOutrankABusyHang() throws {
        let samples = Exports.profile(
            Exports.busy(0..<300, Exports.stack("sort()")) + Exports.busy(1000..<1003, Exports.stack("stray()")))
        let hangs = Exports.hangs([(0, 300), (1000, 9000)])
        let trace = try json(samples, hangs)
        #expect(trace.causes[0].function.text == "sort()")
        #expect(trace.hangs[1].states.blocked.number == 8.997)
        #expect(try text(samples, hangs).contains("probably waiting, not running, for 97% of the time"))
    }

    @Test func threadStatesAndSystemCallsExplainAWait() throws {
        let tables = [
            Exports.hangs([(100, 600)]), busy,
            Exports.states([(0, 200, "Running"), (200, 450, "Blocked"), (650, 90, "Runnable")]),
            Exports.calls([
                (200, 450, "fsync", Exports.stack("libsystem_kernel.dylib/fsync", "save()")),
                (900, 1, "fsync", "<sentinel/>"),
            ]),
        ].joined()
        let trace = try json(tables)
        let states = trace.hangs[0].states
        #expect([states.running, states.blocked, states.starved].map(\.number) == [0.1, 0.45, 0.05])
        #expect(states.basis.text == "measured")
        #expect(trace.causes[0].function.text == "save()")
        #expect(trace.causes[0].advice[0].pattern.text == "fileIO")
        #expect(trace.hangs[0].systemCalls[0].count.number == 1)
        #expect(trace.systemCalls[0].count.number == 2)
        #expect(trace.systemCalls[0].seconds.number == 0.451)
        #expect(trace.systemCalls[0].caller.function.text == "save()")
        #expect(
            try text(tables).contains(
                "Measured: running for 100 ms, blocked for 450 ms and waiting for a CPU for 50.0 ms."))
    }

    @Test func aProfileThatEndsEarlySaysNothingOfLaterHangs() throws {
        try scratch.write("in/profile.xml", busy.utf8.dropLast(100))
        try scratch.write("in/hangs.xml", Exports.hangs([(5000, 600)]))
        let trace = try scratch.json(["trace", "in", "--strict"])
        #expect(trace.samples.number == 109)
        #expect(trace.hangs[0].states.isNull)
        #expect(trace.hangs[0].samples.isNull)
        #expect(trace.inputs.warnings[0].reason.text?.hasSuffix("the rows before that are used") == true)
    }

    @Test func aLateFrameCountsOnce() throws {
        let trace = try json(
            Exports.contents, Exports.hitches([(180, 16, 1, true), (180, 16, 1, false), (500, 8, 2, true)]), busy)
        #expect(trace.hitches.items.map(\.process.text) == ["Shop", "backboardd"])
        #expect(trace.hitchRate.number == 12)
        #expect(trace.hitches[0].causes[0].function.text == "load()")
        #expect(trace.hitches[1].samples.isNull)
    }

    @Test func cyclesWeighTheirSamples() throws {
        let rows = [(1, 100, "light()"), (2, 100, "light()"), (3, 600, "heavy()")].map {
            Exports.time("sample-time", $0) + Exports.cell("cycle-weight", $1 as Int) + Exports.stack($2)
        }
        let trace = try json(Exports.table("cpu-profile", "time:sample-time weight:cycle-weight stack:backtrace", rows))
        #expect(trace.sampleWeight.text == "cycles")
        #expect(trace.causes[0].function.text == "heavy()")
        #expect(trace.causes[0].share.number == 0.75)
    }

    @Test func updatesAreSplitTimedAndExplained() throws {
        let (body, row) = ("View Body Updates", Exports.body("Row&lt;Int&gt;"))
        let changes = Exports.table(
            "swiftui-changes", "timestamp:event-time id:uint32 description:string backtrace:backtrace",
            [
                Exports.time("event-time", 1) + Exports.cell("uint32", 90) + Exports.cell("string", "x")
                    + Exports.stack("toggle()")
            ])
        let trace = try json(
            Exports.updates([
                (100, 10, "Other Updates", "Layout"), (100, 4, body, row), (101, 0.6, body, row), (105, 0.5, body, row),
                (120, 2, "Representable Updates", "Map"), (130, nil, body, row),
            ]),
            Exports.edges([
                ("Model.likes", 90, "Row&lt;Int&gt;.body", 1), ("Model.likes", 90, row, 1), ("Model.likes", 90, row, 2),
                ("List", 0, row, 3),
            ]),
            changes, busy)
        let view = trace.updates[1]
        #expect(trace.updates.items.map(\.name.text) == ["Layout", "Row<Int>", "Map"])
        #expect(trace.updates[2].kind.text == "representable")
        #expect(
            [view.count, view.seconds, view.orange, view.red, view.unfinished].map(\.number) == [4, 0.0045, 1, 1, 1])
        #expect(
            view.causes.items.map { "\($0.property.text!) \($0.writer.text ?? "?") \($0.updates.number!)" } == [
                "Model.likes toggle() 2.0", "List ? 1.0",
            ])
        #expect(view.inside[0].function.text == "decode()")
        #expect(trace.updateTotals.all.seconds.number == 0.012)
    }

    @Test func whatIsMissingOrEmptyIsNotCalledHealthy() throws {
        let unused = Exports.table("gpu-intervals", "a:string", ["<sentinel/>"])
        let trace = try json(Exports.hangs([]), unused)
        #expect(trace.hitches.isNull)
        #expect(trace.samples.isNull)
        #expect(trace.updates.isNull)
        #expect(!trace.hangs.isNull)
        let page = try text(Exports.contents, Exports.hangs([]), unused)
        #expect(page.hasPrefix("No rows in potential-hangs. Either nothing happened or nothing was recorded"))
        #expect(page.contains("gpu-intervals: 1 row; skipped"))
        #expect(page.contains("not among these exports: hitches and cpu-profile"))
        #expect(page.contains("Not recorded, and so unknown: thread states"))
        #expect(!page.contains("Private"))
    }

    @Test func aFunctionHasTheIDThatMetricKitGivesIt() throws {
        let event = try scratch.json(["show"] + sample + ["--kind", "watchdog"]).events[0]
        let cause = event.causes[0]
        let place = try #require(event.stack.items.first { $0.binary.text == "Shop" })
        let profile = {
            Exports.profile([
                (
                    1, 1,
                    "<backtrace>\(Exports.frame($0, at: Int(place.offset.number!), id: place.uuid.text!))</backtrace>"
                )
            ])
        }
        let fromSymbols = try json(profile("0x100004000"), flags: Array(sample.dropFirst())).causes[0]
        #expect(cause.id.text != nil)
        #expect(fromSymbols.id.text == cause.id.text)
        #expect(fromSymbols.line.number == cause.line.number)
        #expect(try json(profile("closure #1 in \(cause.function.text!)")).causes[0].id.text == cause.id.text)
    }

    @Test func specialisedLibraryCodeIsNotBlamed() throws {
        let generated = #"<source line="0"><path>/&lt;compiler-generated&gt;</path></source>"#
        let stack =
            "<backtrace>\(Exports.frame("NSLocking.withLock(_:)", source: generated) + Exports.frame("load()"))</backtrace>"
        #expect(try json(Exports.profile([(1, 1, stack)])).causes[0].function.text == "load()")
    }

    @Test func aProfileOfManyStacksIsOneEvent() throws {
        let rows = (0..<10_100).map {
            #"<sample-time>1</sample-time><backtrace><frame name="f" addr="0x\#($0)0"><binary name="Shop" load-addr="0x0"/></frame></backtrace>"#
        }
        let cause = try json(Exports.table("time-profile", "time:sample-time stack:backtrace", rows)).causes[0]
        #expect(cause.events.number == 1)
        #expect(cause.weight.number == 10_100)
    }

    @Test func archivesAndFoldersGiveTheSameAnswerAndExport() throws {
        try scratch.write("in/hangs.xml", Exports.hangs([(100, 100)]))
        try scratch.write("in/profile.xml", busy)
        try scratch.write("in/notes.txt", "slow")
        try scratch.shell("zip -qr in.zip in && gzip -c in/profile.xml > profile.gz")
        let page = try scratch.hangar(["trace", "in", "--strict"])
        #expect(page.status == 0)
        #expect(page.errors == "skipped: in/notes.txt: is no recording, profile or XML from xctrace export\n")
        for paths in [["in.zip"], ["in/hangs.xml", "profile.gz"]] {
            #expect(try scratch.hangar(["trace"] + paths).output == page.output)
            #expect(
                try scratch.hangar(["export"] + paths).output.contains("start;main;UIApplicationMain;load() 25000\n"))
        }
        #expect(try scratch.hangar(["export", "in", "--kind", "profile"]).output.hasSuffix(";resize() 10\n"))
        #expect(
            try scratch.hangar(["export", "-", "--source", "instruments"], input: busy).output.contains(";load() 25\n"))
        #expect(try scratch.hangar(["trace", "in", "--format", "markdown"]).output.contains("### Hangs"))
        #expect(try scratch.hangar(["trace", "in", "in/notes.txt", "--strict"]).status == 2)
    }

    @Test(arguments: [
        (["trace"], "name the recording or the exports"), (["trace", "Shop.trace"], "bundle with no run"),
        (["trace", "hang.json"], "use hangar report"),
        (["export", "hangs.xml"], "have no samples"),
        (["export", "hangs.xml", "--format", "perfetto", "--kind", "hang"], "does not apply"),
    ])
    func mistakesExitWithTwoAndSayWhy(words: [String], message: String) throws {
        try scratch.write("Shop.trace/form.template", "x")
        try scratch.write("hang.json", Payloads.hang())
        try scratch.write("hangs.xml", Exports.hangs([(1, 300)]))
        let outcome = try scratch.hangar(words)
        #expect(outcome.status == 2, "\(outcome.errors)")
        #expect(outcome.errors.flowed.contains(message), "\(outcome.errors)")
    }
}
