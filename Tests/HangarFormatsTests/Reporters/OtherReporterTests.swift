import HangarModel
import Testing

@Suite struct OtherReporterTests {
    private func ksCrash(error: String) throws -> WholeFile {
        WholeFile(try WholeFile.text("kscrash.json").replacing(#""type": "mach","#, with: error))
    }

    @Test func aProfileFromKSCrashKeepsItsCallAddresses() throws {
        let profile = try WholeFile(named: "kscrash-profile.json").event()
        #expect(profile.kind == .profile)
        #expect(profile.date == 1_791_201_600)
        #expect(profile.samplesByOffset == [0x8a40: 2, 0x9000: 1])
        #expect(profile.path == ["Larder+\(0x8a40)", "Larder+\(0x4103)"])
    }

    @Test func aHangThatEndedTheAppReplacesItsEarlierReportAndIsInferred() throws {
        let times = #""hang": {"hang_start_nanos": 1000000000, "hang_end_nanos": 4500000000},"#
        let hang = try ksCrash(error: #""type": "hang","# + times)
        let fatal = try ksCrash(error: #""type": "mach", "exit_reason": {"code": 2343432205},"# + times)
        #expect(try hang.event().duration == 3.5)
        #expect(try fatal.event().kind == .watchdog)
        #expect(try fatal.event().termination?.basis == .inferred)
        #expect(hang.reports[0].fingerprint == fatal.reports[0].fingerprint)
        #expect(hang.reports[0].rank < fatal.reports[0].rank)
    }

    @Test func aRawReportFromSentryHasItsScope() throws {
        let scope =
            #"{"sentry_sdk_scope": {"user": {"id": "a", "email": "a@example.com"}, "tags": {"screen": "Cart"}},"#
        let crash = try WholeFile(scope + WholeFile.text("kscrash.json").dropFirst()).event()
        #expect(crash.context.source == .sentry)
        #expect(crash.install == Install(id: "a"))
        #expect(crash.context["label:screen"] == "Cart")
    }

    @Test func theHeaderOfAStrippedBinaryNamesNoFrame() throws {
        let named = #""object_name": "Larder", "symbol_name": "_mh_execute_header", "symbol_addr": 4362076160"#
        let crash = try WholeFile(WholeFile.text("kscrash.json").replacing(#""object_name": "Larder""#, with: named))
            .event()
        #expect(crash.functions() == ["?"])
    }

    @Test func anExceptionFromCrashlyticsIsBlamedWhereItWasThrown() throws {
        let thrown =
            "Fatal Exception: NSRangeException\nindex 3 beyond bounds\n0  Larder  0x9000 Shelf.top() + 4 (Shelf.swift:4)\n\nCrashed:"
        let text = try WholeFile.text("crashlytics.txt")
        let file = WholeFile(
            text.replacing("Crashed:", with: thrown)
                + text.replacing("12:00:00 GMT+0000", with: "12:00:00 GMT+0200 (CEST)"))
        #expect(file.events.map { $0.functions(in: $0.treeToBlame).first } == ["Shelf.top()", "Pantry.item(at:)"])
        #expect(file.events.first?.message == "index 3 beyond bounds")
        #expect(file.events.map(\.date) == [1_791_201_600, 1_791_194_400])
        #expect(WholeFile(text.replacing("apple", with: "android")).faults == ["is a crash of an Android app"])
    }

    @Test func leaksAreAddedUpByTheirStacksAndTypes() throws {
        let leaks = try WholeFile(named: "leaks-with-stacks.txt").events
        #expect(leaks.map(\.weight) == [1568, 64])
        #expect(leaks.map { $0.functions()[1] } == ["Pantry.fill()", "Shelf.init()"])
        #expect(leaks.map(\.particulars?.messages) == [["A leaked Jar"], ["A cycle of Shelf and Pantry"]])
        #expect(
            WholeFile("leaks Report Version: 4.0\nProcess 1: 0 leaks for 0 total leaked bytes.\n").faults == [
                "is a run of leaks that found none"
            ])
    }

    @Test func eachRunOfLeaksIsAReport() throws {
        let clean = "Process: Larder [1]\nleaks Report Version: 4.0\nProcess 1: 0 leaks for 0 total leaked bytes.\n"
        let file = try WholeFile(clean + WholeFile.text("leaks-with-stacks.txt") + WholeFile.text("leaks.txt"))
        #expect(file.reports.map { $0.events.map(\.weight) } == [[1568, 64], [64]])
        #expect(file.faults + file.warnings == [])
    }

    @Test func anOlderCrashlyticsExportWithNoSourceForTheAppStillBlamesIt() throws {
        let crash = try WholeFile(
            """
            # Crashlytics - plaintext stacktrace
            #0. Crashed: com.apple.main-thread
            0  Larder     0x8a40 Pantry.item(at:) + 120
            1  Alamofire  0x8b40 Request.run() + 21 (Request.swift:21)
            2  UIKitCore  0x3eac UIApplicationMain + 20
            3  Larder     0x4100 main + 64
            """
        ).event()
        #expect(crash.binaries.filter(\.isInSystemPlace).map(\.name) == ["UIKitCore"])
    }

    @Test func theReportersOwnCrashIsNotTheApps() throws {
        let own = #"{"report":{"type":"minimal"},"crash":{"error":{"type":"mach"}}"#
        let app = try WholeFile.text("kscrash.json")
        let nestings = [own + #","recrash_report":\#(app)}"#, #"{"recrash_report":\#(own)},"# + app.dropFirst()]
        for text in nestings { #expect(try WholeFile(text).event().path == WholeFile(app).event().path) }
    }

    @Test func aStackshotTellsTheLoaderFromTheExecutable() throws {
        let text = try WholeFile.text("stackshot.ips").replacing("[0, 35392]]", with: "[0, 35392], [2, 64]]")
            .replacing(#""S"]]"#, with: #""S"], ["00000000-0000-0000-0000-000000000001", 4096, "P"]]"#)
        #expect(try WholeFile(text).event().path.suffix(2) == ["Larder+35391", "dyld+63"])
        #expect(WholeFile(text.replacing("288", with: "210")).faults == ["is a kernel panic"])
    }

    @Test func signaturesSavedAsPercentagesHaveTheSameShares() throws {
        let text = try WholeFile.text("asc-signatures.json")
        let unlisted = try [text, text.replacing("0.62", with: "62")].map {
            try #require(WholeFile($0).event().particulars?.unplacedSamples)
        }
        #expect(abs(unlisted[0] - 38.0 / 62) < 1e-9)
        #expect(abs(unlisted[1] - 38.0 / 62) < 1e-9)
    }
}
