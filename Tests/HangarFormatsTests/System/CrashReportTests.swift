import HangarModel
import TestSupport
import Testing

@Suite struct CrashReportTests {
    private typealias F = SystemReports.Frame
    private let stack = [F("libsystem_kernel.dylib", 500, "__pthread_kill"), F("Shop", 300)] + SystemReports.mainLoop

    private func named(_ lines: String...) throws -> Event {
        try systemEvent(SystemReports.text("Thread 0 Crashed:\n" + lines.joined(separator: "\n")))
    }

    @Test func jsonAndTextAreOneReport() throws {
        let json = Reading(system: SystemReports.json([stack]).utf8)
        let event = try #require(json.reports.first?.events.first)
        #expect(event.path == ["libsystem_kernel.dylib+500", "Shop+299", "UIKitCore+899", "Shop+39", "dyld+59"])
        #expect(event.functions() == ["__pthread_kill", "?", "UIApplicationMain", "?", "start"])
        #expect(event.binaries.map(\.isInSystemPlace) == [true, false, true, true])
        #expect(event.context.release == Release(app: "com.example.shop", version: "1.0", build: "7"))
        #expect(event.date == 1_791_194_400)
        #expect(event.particulars?.threadNames == ["queue 0"])
        for text in [SystemReports.text(crashed: stack), SystemReports.header() + SystemReports.text(crashed: stack)] {
            #expect(Pasted.gist(Reading(system: text.utf8)) == Pasted.gist(json))
        }
        let other = Reading(system: SystemReports.json([stack], incident: 2).utf8)
        #expect(other.reports[0].fingerprint != json.reports[0].fingerprint)
    }

    @Test func aPastedReportReadsAsTheCleanOne() {
        for clean in [
            SystemReports.json([stack]), SystemReports.text(crashed: stack),
            SystemReports.jetsam([("Shop", "highwater")]),
        ] {
            let gist = Pasted.gist(Reading(system: clean.utf8))
            #expect(gist.contains("Shop"))
            #expect(gist == Pasted.gist(Reading(system: Pasted.text(clean).utf8)))
            #expect(gist == Pasted.gist(Reading(system: clean.replacing("\n", with: "\r").utf8)))
        }
    }

    @Test func quotingATemplateAboveAndAWrappedPathChangeNothing() {
        let text = SystemReports.text(crashed: stack)
        let lines = { (clean: String, form: (Substring) -> String) in
            clean.split(separator: "\n").map(form).joined(separator: "\n")
        }
        let forms = [
            "Version: 9.9 (beta)\nOS Version: iOS 17\n" + text,
            text.replacing("Identifier:   ", with: "Path: /a\n/b\nIdentifier:   "),
            text.replacing("Incident Identifier: A-1", with: ""), lines(text) { "> \($0)" }, lines(text) { "`\($0)`" },
            lines(SystemReports.json([stack])) { "> \($0)" },
        ]
        for form in forms {
            #expect(Pasted.gist(Reading(system: form.utf8)) == Pasted.gist(Reading(system: text.utf8)))
        }
    }

    @Test func aSimulatorsFrameworksAreTheSystems() throws {
        let blanked = SystemReports.json([stack]).replacing(
            #""/usr/lib/UIKitCore""#, with: #""/Volumes/VOLUME/*/UIKitCore","CFBundleIdentifier":"com.apple.UIKitCore""#
        )
        #expect(try systemEvent(blanked).binaries.map(\.isInSystemPlace) == [true, false, true, true])
    }

    @Test func severalReportsInOneFileAreAllRead() {
        let texts = (1...2).map {
            SystemReports.text("Thread 0 Crashed:\n" + SystemReports.lines(stack), version: "\($0).0 (7)")
        }
        let reading = Reading(system: (texts + [SystemReports.json([stack]), SystemReports.cpu()]).joined().utf8)
        #expect(
            reading.reports.map { "\($0.events[0].kind) \($0.events[0].context.release.version!)" } == [
                "crash 1.0", "crash 2.0", "crash 1.0", "cpu 1.0",
            ])
    }

    @Test func aTranslatedReportPrefersItsJSONAndFallsBackOnItsText() {
        let top =
            "Translated Report (Full Report Below)\n" + SystemReports.text(crashed: stack)
            + "-----\nFull Report\n-----\n\n"
        let json = SystemReports.json([stack, stack])
        let whole = Reading(system: (top + json + "Model: Mac14,2").utf8)
        #expect(whole.reports.map(\.events[0].threads.count) == [2])
        #expect(whole.warnings + whole.rejected == [])
        for length in [0, 40, SystemReports.header().count, 500] {
            let cut = Reading(system: (top + json.prefix(length)).utf8)
            #expect(cut.reports.map(\.events[0].threads.count) == [1])
            #expect(cut.warnings.count == 1)
            #expect(cut.rejected == [])
        }
    }

    @Test(arguments: [
        ("Namespace SPRINGBOARD, Code 0x8badf00d", ExitReason.watchdog),
        (
            "FRONTBOARD 2343432205 \n<RBSTerminateContext| domain:10 code:0x8BADF00D\nWatchdogEvent: process-exit>",
            .watchdog
        ),
        (
            "Namespace ASSERTIOND, Code 0x8badf00d\n\nApplication Specific Information:\nShop has active assertions beyond permitted time",
            .taskTimeout
        ),
        ("RUNNINGBOARD 562215634", .taskTimeout), ("Namespace RUNNINGBOARD, Code 3735883980, ", .fileLock),
        ("SPRINGBOARD 0xC00010FF", .thermal), ("JETSAM 7 ", .memoryLimit),
        ("Namespace JETSAM, Code 4", .memoryPressure),
        ("SIGNAL 6 Abort trap: 6", .badAccess), ("JETSAM 12", .memoryPressure), ("JETSAM 100", .cpuLimit),
        ("RUNNINGBOARD 0xdead10cc\nApplication Specific Information:\nstatus code 500", .fileLock),
    ])
    func theTerminationDecidesBeforeTheExceptionType(line: String, reason: ExitReason) throws {
        let facts = "Exception Type:  EXC_BAD_ACCESS (SIGKILL)\nTermination Reason: \(line)"
        #expect(try systemEvent(SystemReports.text(crashed: stack, facts: facts)).termination?.reason == reason)
    }

    @Test func aWatchdogKillBlamesTheMainThread() throws {
        let facts =
            #""termination":{"namespace":"FRONTBOARD","code":2343432205,"reasons":["allowance of 10.00 s","WatchdogEvent: scene-create"]}"#
        let event = try systemEvent(SystemReports.json([stack, [F("Shop", 8)]], crashed: 1, facts: facts))
        #expect(event.kind == .watchdog)
        #expect(event.blamedThread == 0)
        #expect(event.termination?.watchdog?.event == "scene-create")
    }

    @Test func aReportThatIsNoCrashEndsNothing() throws {
        let facts = """
            Exception Type:  EXC_RESOURCE
            Exception Subtype: CPU
            Exception Message: (Limit 50%) Observed 52% over 180 secs
            Exception Note:  NON-FATAL CONDITION (this is NOT a crash)
            """
        let event = try systemEvent(SystemReports.text(crashed: stack, facts: facts))
        #expect(event.kind == .cpu)
        #expect(event.termination == nil)
        #expect(event.duration == 90)
        let fault = try systemEvent(
            SystemReports.json(
                [stack], exception: #""type":"EXC_GUARD""#,
                facts: #""isSimulated":true,"termination":{"namespace":"LIBXPC","code":4}"#))
        #expect(fault.kind == .profile)
        #expect(fault.particulars?.isSurvived == true)
        let old =
            "Exception Type: 00000020\nException Codes: 0x000000008badf00d\nException Note: SIMULATED (this is NOT a crash)"
        #expect(try systemEvent(SystemReports.text(crashed: stack, facts: old)).kind == .watchdog)
        let memory = SystemReports.json([stack], exception: #""type":"EXC_RESOURCE","subtype":"MEMORY""#)
        #expect(try systemEvent(memory).termination?.reason == .memoryLimit)
    }

    @Test(arguments: [
        ("57 (1.2.0)", "iPhone OS 11.4", "1.2.0+57"), ("57 (2)", "iPhone OS 14.8", "2+57"),
        ("2 (57)", "iPhone OS 15.0", "2+57"),
        ("4 (4.0.1)", "Mac OS X 10.15.7", "4+4.0.1"), ("1.3", "iOS 9", "1.3"), ("1.3 (???)", "iOS 9", "1.3"),
    ])
    func versionsComeInEitherOrder(stated: String, os: String, name: String) throws {
        #expect(try systemEvent(SystemReports.text("", version: stated, os: os)).context.release.name == name)
    }

    @Test func anExceptionsBacktraceIsBlamedOnlyForAnUncaughtException() throws {
        let thrown = [F("CoreFoundation", 10), F("Shop", 700)]
        let forms = [
            SystemReports.json([stack], facts: #""lastExceptionBacktrace":\#(SystemReports.frames(thrown))"#),
            SystemReports.json([stack], facts: #""asiBacktraces":[\#(SystemReports.lines(thrown).debugDescription)]"#),
            SystemReports.text(
                crashed: stack,
                facts: "Exception Type: EXC_CRASH (SIGABRT)\nLast Exception Backtrace:\n(0x16000000a 0x1000002bc)"),
        ]
        for form in forms {
            #expect(try systemEvent(form).treeToBlame.heaviestPath.map(\.offset) == [10, 699])
            let later = try systemEvent(form.replacing("EXC_CRASH", with: "EXC_BAD_ACCESS"))
            #expect(later.treeToBlame == later.tree)
        }
    }

    @Test func namesAreReadInEverySpelling() throws {
        let event = try named(
            "0 ...ong.name.Shop 0x100001000 Cart.inner() + 4 (Cart.swift:3) [inlined]",
            "1 Shop 0x100001000 closure #1 in Cart.outer() + 40 (<compiler-generated>:0)",
            "2 Shop 0x100002000 Store.load+ 8192 (from:) + 212 (Store.swift:88)",
            "3 Shop 0x100003000 Store.save(to:) (in Shop) (Store.swift:9)",
            "4 Shop 0x100004000 walk(_:) + 12", "5 Shop 0x100004000 walk(_:) + 12",
            "6 UIKitCore 0x120000010 -[UIView layout] + 8 (:-1)", "7 Shop 0x100005000 Shop + 20480",
            "8 UIKitCore 0x120000100 <redacted> + 8", "9 ??? 0x4c000b23b8 0 + 326418244536")
        #expect(
            event.functions() == [
                "Cart.inner()", "closure #1 in Cart.outer()", "Store.load(from:)", "Store.save(to:)", "walk(_:)",
                "walk(_:)", "-[UIView layout]", "?", "?", "?",
            ])
        #expect(event.path.prefix(2) == ["Shop+4096", "Shop+8191"])
        #expect(event.path.last == "?+?")
        #expect(event.names.flatMap(\.symbols).compactMap(\.line).sorted() == [3, 9, 88])
    }

    @Test func namesThatMustBeWrongAreDropped() throws {
        let next = try named("0 Shop 0x100001000 first() + 0", "1 Shop 0x100002000 next() + 0")
        #expect(next.functions() == ["first()", "?"])
        let stripped = try named(
            "0 Shop 0x100900000 near + 100", "1 Shop 0x100901000 doubtful + 4000", "2 Shop 0x100902000 far + 5000000",
            "3 UIKitCore 0x120900000 long + 4000")
        #expect(stripped.functions() == ["near", "?", "?", "long"])
    }

    @Test func anExcerptKeepsItsThreadNumbersAndSaysWhatItLacks() {
        let excerpt = "Process: Shop [42]\nTriggered by Thread: 2\n\nThread 0:\n" + SystemReports.lines(stack)
        let reading = Reading(system: excerpt.utf8)
        #expect(reading.reports.first?.events[0].tree.nodes.isEmpty == true)
        #expect(reading.warnings.count == 2)
        let found = Reading(system: excerpt.replacing("Thread 0:", with: "Thread 2 Crashed:").utf8)
        #expect(found.reports.first?.events[0].blamedThread == 2)
        #expect(found.reports.first?.events[0].path[1] == "Shop+299")
    }

    @Test func eachOfJetsamsVictimsIsAnEvent() {
        let words = ["per-process-limit", "vm-pageshortage", "vnode-limit", "new-reason"]
        let events = Reading(system: SystemReports.jetsam(words.map { ("of \($0)", $0) }).utf8).reports.flatMap(
            \.events)
        #expect(events.map(\.termination?.reason) == [.memoryLimit, .memoryPressure, .vnodeLimit, .unknown])
        #expect(events.map(\.kind) == [.memory, .memory, .kill, .kill])
        #expect(events.allSatisfy { $0.particulars?.footprint == 4_096_000 })
    }
}
