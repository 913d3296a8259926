import Foundation
import TestSupport
import Testing

@Suite struct SystemReportTests {
    private typealias F = SystemReports.Frame
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func show(_ text: String, _ flags: String...) throws -> Value {
        try scratch.json(["show", "-"] + flags, input: text).events[0]
    }

    @Test func aFunctionHasOneIDWhateverCaughtIt() throws {
        let hang = try scratch.json(["show", "--kind", "hang", "--release", "2.1.0"] + sample).events.items.first {
            $0.causes[0].function.text == "PriceFormatter.string(_:)"
        }
        let frame = try #require(hang?.stack.items.first { $0.function.text == "PriceFormatter.string(_:)" })
        let offset = UInt64(try #require(frame.offset.number))
        let caller = [F("libsystem_kernel.dylib", 8), F("Shop", offset + 1, "wrong()")] + SystemReports.mainLoop
        let addressed = try show(SystemReports.json([caller], shopID: #require(frame.uuid.text)), sample[1], sample[2])
        #expect(addressed.stack[1].line.number == frame.line.number)
        let spellings = [
            "specialized closure #2 in PriceFormatter.string(_:)", "$s4Shop14PriceFormatterV6stringySSSiF",
        ]
        let named = try spellings.map {
            try show(
                SystemReports.text(crashed: [F("Shop", 90, "specialized Array.subscript.getter"), F("Shop", 99, $0)]))
        }
        for event in [addressed] + named { #expect(event.causes[0].id.text == hang?.causes[0].id.text) }
    }

    @Test(
        arguments: [
            F("libc++abi.dylib", 70, "std::terminate()"), F("libsystem_platform.dylib", 70, "_sigtramp"),
            F("Shop", 70, "uncaught_exception_handler"),
        ].map { "\(SystemReports.frames([$0]).dropFirst().dropLast())" })
    func aReportersHandlerIsNeverBlamed(entry: String) throws {
        let stack =
            [F("Shop", 800, "Reporter.handle()"), F("dyld", 1), F("Shop", 300, "Cart.pay()")] + SystemReports.mainLoop
        let text = SystemReports.json([stack]).replacing(#"{"imageIndex":1,"imageOffset":1}"#, with: entry)
        #expect(try show(text).causes.items.map(\.function.text) == ["Cart.pay()"])
    }

    @Test func eachWayOfBeingKilledHasItsEvidenceAndRemedy() throws {
        let stack = [F("Shop", 300, "Cart.pay()")] + SystemReports.mainLoop
        let killed = { (code: UInt64) in
            SystemReports.json(
                [stack], exception: #""type":"EXC_CRASH","signal":"SIGKILL""#,
                facts: #""termination":{"namespace":"RUNNINGBOARD","code":\#(code)}"#)
        }
        let cases = [
            (SystemReports.json([stack]), "abnormal", "SIGABRT", "assertion", 1),
            (killed(0x8bad_f00d), "watchdog", "0x8badf00d", "off the main thread", 1),
            (SystemReports.cpu(action: "Process killed"), "cpuLimit", "limit of 48.0 s", "Do less", 2),
            (SystemReports.jetsam([("Shop", "per-process-limit")]), "memoryLimit", "4.10 MB", "Lower the peak", 0),
            (SystemReports.jetsam([("Shop", "vm-pageshortage")]), "memoryPressure", "another: Giant", "Free caches", 0),
            (killed(0x2182_bad2), "taskTimeout", "0x2182bad2", "End every background task", 1),
            (killed(0xdead_10cc), "fileLock", "0xdead10cc", "Release file", 0),
            (killed(0xc000_10ff), "thermal", "0xc00010ff", "thermalState", 0),
        ]
        for (text, reason, evidence, remedy, causes) in cases {
            let event = try show(text)
            let explanation = try #require(event.explanation.text)
            #expect(event.reason.text == reason)
            #expect(event.basis.text == "reported")
            #expect(event.causes.items.count == causes)
            #expect(explanation.contains(evidence), "\(explanation)")
            #expect(explanation.contains(remedy), "\(explanation)")
        }
    }

    @Test func aRecursionThatTheSystemCutShortIsStillTheCause() throws {
        let stack =
            [F("Shop", 500, "Price.format()")] + repeatElement(F("Shop", 300, "Node.depth()"), count: 6)
            + SystemReports.mainLoop
        let exception = #""type":"EXC_BAD_ACCESS","message":"Thread stack size exceeded due to excessive recursion""#
        #expect(try show(SystemReports.json([stack], exception: exception)).causes[0].function.text == "Node.depth()")
    }

    @Test func aWatchdogsAllowanceOfCPUTimeIsNotCalledWaiting() throws {
        let facts =
            "Exception Type: EXC_CRASH\nTermination Reason: SPRINGBOARD 0x8badf00d\nexhausted CPU time allowance of 2.37 seconds"
        let text = try #require(
            show(SystemReports.text(crashed: SystemReports.mainLoop, facts: facts)).explanation.text)
        #expect(text.contains("2.37 s of CPU time"))
        #expect(!text.contains("off the main thread"))
    }

    @Test func allThreadsAreShownOnlyWhenAskedFor() throws {
        let text = SystemReports.json([[F("Shop", 300, "Cart.pay()")], [F("Shop", 400, "Feed.load()")]])
        #expect(try show(text).threads.isNull)
        #expect(try !scratch.hangar(["show", "-"], input: text).output.contains("Feed.load()"))
        #expect(
            try show(text, "--threads").threads.items.map(\.stack[0].function.text) == ["Cart.pay()", "Feed.load()"])
        let page = try scratch.hangar(["show", "-", "--threads"], input: text).output.flowed
        #expect(page.contains("Thread 1 of 2 (queue 1), innermost first: 0 Feed.load()"))
    }

    @Test func aFolderOfAnalyticsDataIsReportedAndStored() throws {
        let crash = [F("Shop", 300, "Cart.pay()")] + SystemReports.mainLoop
        try scratch.write("data/a.ips", SystemReports.json([crash], facts: #""asi":{"x":["Fatal error: no cart"]}"#))
        try scratch.write("data/z.txt", SystemReports.text(crashed: crash))
        try scratch.write("data/b.ips.synced", SystemReports.cpu(action: "Process killed"))
        try scratch.write("data/c.ips", SystemReports.jetsam((1...5).map { ("daemon\($0)", "vm-pageshortage") }))
        try scratch.write("data/d.ips", SystemReports.header(type: "211") + "{\"count\":1}\n")
        try scratch.write("data/e.xml", "<?xml version=\"1.0\"?>\n<trace-query-result/>")
        let report = try scratch.json(["report", "data", "--strict"])
        #expect(report.inputs.read.number == 3)
        #expect(report.inputs.duplicates.number == 1)
        #expect(report.causes.items.map(\.share.number) == [0.7, 0.3, 1])
        let page = try scratch.hangar(["report", "data"]).output
        #expect(page.contains("Crashes (system reports)"))
        #expect(page.contains("1  daemon5: killed to free memory"))
        #expect(try scratch.hangar(["show", "data/e.xml"]).errors.flowed.contains("hangar trace"))

        let shown = try scratch.hangar(["show", "data", "--threads"]).output.components(separatedBy: "Read 3")[0]
        #expect(try scratch.json(["ingest", "data/a.ips", "data/b.ips.synced", "data/c.ips"]).inputs.read.number == 3)
        for step in [["symbols", "list"], ["ingest", "--reread"]] {
            #expect(try scratch.hangar(step).status == 0)
            let stored = try scratch.hangar(["show", "--threads"]).output
            #expect(shown.contains("no cart"))
            #expect(stored.components(separatedBy: "Read 3")[0] == shown)
        }
    }

    @Test func aStoreLearnsSystemNamesOnlyForWhatWasSeen() throws {
        let seen = [F("UIKitCore", 1100, "-[UIView layout]", plus: 100), F("UIKitCore", 2101, "one", plus: 101)]
        try scratch.write(
            "a.ips",
            SystemReports.json([
                seen, [F("UIKitCore", 2200, "other", plus: 150)], [F("Shop", 1100, "own()", plus: 100)],
            ]))
        let offsets: [UInt64] = [999, 1000, 1100, 1101, 2049, 2075, 2150]
        for offset in offsets {
            try scratch.write("hangs/\(offset).json", Payloads.hang(at: offset, binary: "UIKitCore"))
        }
        try scratch.write("hangs/own.json", Payloads.hang(at: 1050))
        let names = { (words: [String]) in
            try scratch.json(["show", "--kind", "hang"] + words).events.items
                .sorted { $0.stack[0].offset.number! < $1.stack[0].offset.number! }.map {
                    $0.stack[0].function.text ?? "?"
                }
        }
        _ = try scratch.json(["ingest", "hangs"])
        #expect(try Set(names([])) == ["?"])
        _ = try scratch.json(["ingest", "a.ips"])
        let expected = ["?", "-[UIView layout]", "?", "-[UIView layout]", "?", "one", "?", "other"]
        #expect(try names([]) == expected)
        #expect(try names(["hangs", "--store", "store"]) == expected)
    }

    @Test func aDeviceSupportFolderNamesSystemFrames() throws {
        let folder = "iOS DeviceSupport/iPhone15,2 18.5 (22F76)/Symbols/usr/lib"
        try scratch.write("\(folder)/../../Info.plist", "<plist/>")
        try scratch.write("\(folder)/note", "")
        try scratch.write(
            "kit.c",
            "static int a(int x) { return x; }\nstatic int b(int x) { return x; }\nint c(int x) { return a(b(x)); }")
        let facts = try scratch.shell(
            """
            v=$(ls /usr/bin/ld64.lld-* | sed 's/.*-//' | sort -n | tail -1)
            link="ld64.lld-$v -arch arm64 -platform_version ios 18.0 18.0 kit.o"
            clang -target arm64-apple-ios18.0 -c kit.c
            # An executable's addresses start above 0, as those of a library out of the shared cache do.
            $link -e _c -o kit && $link -dylib -o bare && llvm-strip-$v -x bare
            llvm-dwarfdump-$v --uuid kit | cut -d' ' -f2; llvm-nm-$v kit | sed -n 's/ t _b$//p'
            mv kit '\(folder)/libkit.dylib'; mv bare '\(folder)/libbare.dylib'
            """
        ).split(separator: "\n")
        let offset = try #require(UInt64(facts[1], radix: 16)) - 1 << 32 + 4
        let hang = Payloads.hang(at: offset, binary: "libxpc.dylib").replacing(
            Payloads.id(of: "libxpc.dylib"), with: facts[0])
        let outcome = try scratch.hangar(["show", "-", "--symbols", "iOS DeviceSupport"], input: hang)
        #expect(outcome.output.contains("0  b in libxpc.dylib"))
        #expect(outcome.errors.isEmpty)
    }

    @Test(.enabled(if: Corpus.isWanted)) func everyCommandAnswersForTheCorpus() throws {
        let folder = "\(Corpus.folder)/reports"
        let events = try scratch.json(["show", folder, "--strict"]).events.items
        #expect(events.count == 19)
        #expect(events.allSatisfy { $0.explanation.text?.isEmpty == false })
        let blamed = events.flatMap(\.causes.items).compactMap(\.function.text)
        #expect(blamed.contains("CPInterfaceController.safePush(_:animated:)"))
        #expect(!blamed.contains { $0.contains("Terminate") || $0.contains("v8::") || $0.contains("node_module") })
        for format in ["text", "markdown", "html"] {
            #expect(try scratch.hangar(["report", folder, "--format", format]).output.contains("Cart.total()"))
        }
        let shown = try scratch.hangar(["show", folder, "--all"]).output
        let functions = events.flatMap(\.stack.items).compactMap(\.function.text)
        #expect(functions.filter { !shown.contains($0) } == [])
        #expect(try scratch.json(["ingest", folder]).inputs.read.number == 18)
        let id = try #require(events.flatMap(\.causes.items).first { $0.function.text == "Cart.total()" }?.id.text)
        #expect(try scratch.json(["cause", id]).causes[0].line.number == 42)
    }
}
