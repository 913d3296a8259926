import HangarModel
import Testing

@testable import HangarFormats

@Suite struct SentryTests {
    private func event(type: String, value: String = "", mechanism: String, more: String = "") -> String {
        """
        {"event_id":"0a","platform":"cocoa","release":"shop@1.0+7",\(more)"exception":{"values":[{"type":"\(type)","value":"\(value)",\
        "mechanism":{\(mechanism)},"stacktrace":{"frames":[{"package":"Shop","instruction_addr":"0x1010","image_addr":"0x1000"}]}}]}}
        """
    }

    @Test func aCrashHasItsReleaseInstallAndHarmlessTags() throws {
        let file = try WholeFile(named: "sentry-crash.envelope")
        let crash = try file.event()
        #expect(crash.context.source == .sentry)
        #expect(crash.context.release == Release(app: "com.example.larder", version: "2.1.0", build: "210"))
        #expect(crash.install == Install(id: "install-1"))
        #expect(crash.context.labels.map { "\($0)=\($1)" } == ["environment=production", "screen=Shelves"])
        #expect(crash.message == "no shelf for [e-mail] at [address] in /Users/USER/x")
        #expect(crash.path == ["libsystem_kernel.dylib+256", "Larder+\(0x8a43)", "Larder+\(0x4103)"])

        let session = try #require(file.reports.last?.metrics)
        #expect(session.foregroundHours == 0.5)
        #expect(session.exits == [.foreground: [.abnormal: 1]])
        #expect(session.install == crash.install)
    }

    @Test(arguments: ["flat-tree", "flame-graph", "diagnostic"]) func eachFormOfMetricKitsTreeGivesTheSameSamples(
        form: String
    ) throws {
        let hang = try WholeFile(named: "sentry-\(form).envelope").event()
        #expect(hang.context.source == .sentryMetricKit)
        #expect(hang.duration == 4)
        #expect(hang.samplesByOffset == [0x8a40: 3, 0x9000: 1])
        #expect(hang.date == 1_791_201_600)
        #expect(hang.context.release.app == "com.example.larder")
        // Only the diagnostic knows that the hang was before the update.
        #expect(hang.context.release.version == (form == "diagnostic" ? "2.0.0" : "2.1.0"))
    }

    @Test(
        arguments: [
            ("App Hanging", "App hanging for at least 2000 ms.", "AppHang", Kind.hang, 2),
            ("App Hang Fully Blocked", "App hanging between 3.0 and 4.0 seconds.", "AppHang", .hang, 3.5),
            (
                "Fatal App Hang Fully Blocked", "The user or the OS watchdog terminated your app", "AppHang", .watchdog,
                1
            ),
            ("WatchdogTermination", "", "watchdog_termination", .watchdog, 1),
            (
                "MXCPUException", "MXCPUException totalCPUTime:90 sec totalSampledTime:120 sec", "mx_cpu_exception",
                .cpu, 90
            ),
            (
                "MXDiskWriteException", "MXDiskWriteException totalWritesCaused:1,073.8 MB", "mx_disk_write_exception",
                .diskWrite, 1_073_800_000
            ),
            ("MXHangDiagnostic", "MXHangDiagnostic hangDuration:1.25 sec", "mx_hang_diagnostic", .hang, 1.25),
            (
                "MXCrashDiagnostic", "MachException Type:Optional(1) Code:Optional(0) Signal:Optional(11)",
                "MXCrashDiagnostic", .crash, 1
            ),
        ] as [(String, String, String, Kind, Double)])
    func theMechanismTellsTheKind(type: String, value: String, mechanism: String, kind: Kind, weight: Double) throws {
        let read = try WholeFile(event(type: type, value: value, mechanism: #""type":"\#(mechanism)""#)).event()
        #expect(read.kind == kind)
        #expect(read.weight == weight)
        if kind == .watchdog { #expect(read.termination?.basis != .reported) }
        if kind == .crash { #expect(read.termination?.reason == .badAccess) }
    }

    @Test func aHandledErrorAndASessionThatGoesOnAreNotKept() {
        let session = #"{"sid":"a","started":"2026-10-05T11:00:00Z","status":"ok","attrs":{"release":"a@1"}}"#
        for text in [event(type: "NSError", mechanism: #""type":"NSError","handled":true"#), session] {
            let file = WholeFile("{}\n{\"type\":\"\(text == session ? "session" : "event")\"}\n\(text)\n")
            #expect(file.reports.isEmpty)
            #expect(file.faults.first?.hasSuffix("is not kept") == true)
        }
    }

    @Test func theSameEventCountsOnceAndTheCopyWithTheTreeWins() throws {
        let envelope = try WholeFile.text("sentry-diagnostic.envelope")
        let whole = try #require(WholeFile(envelope).reports.first)
        let alone = try #require(WholeFile(String(envelope.split(separator: "\n")[2])).reports.first)
        #expect(whole.fingerprint == alone.fingerprint)
        #expect(whole.rank > alone.rank)
    }

    @Test func envelopesMayFollowOneAnotherAndACutOneKeepsItsFirstItems() throws {
        let two = try WholeFile.text("sentry-flat-tree.envelope") + WholeFile.text("sentry-flame-graph.envelope")
        #expect(WholeFile(two).events.map(\.samplesByOffset) == Array(repeating: [0x8a40: 3, 0x9000: 1], count: 2))
        let cut = WholeFile(String(try WholeFile.text("sentry-crash.envelope").dropLast(20)))
        #expect(cut.events.count == 1)
        #expect(cut.faults == ["is a Sentry envelope that ends inside an item"])
    }

    @Test func tagsThatNameAPersonAreDroppedHoweverTheyAreSpelled() throws {
        let keys = [
            "customer_name", "name", "current_user", "contact_phone", "billing_address", "customerEmail", "userID",
            "screen_name", "user.plan",
        ]
        let tags = #""tags":{"# + keys.map { #""\#($0)":"Ada""# }.joined(separator: ",") + "},"
        let crash = try WholeFile(event(type: "E", mechanism: #""handled":false"#, more: tags)).event()
        #expect(crash.context.labels.map(\.key) == ["screen_name", "user.plan"])
    }

    @Test func anAttachedPayloadLosesItsExceptionsMessage() throws {
        let reason = #"{"exceptionName":"E","composedMessage":"ada@example.com"}"#
        let file = WholeFile(
            """
            {}
            {"type":"attachment","filename":"MXDiagnosticPayload.json"}
            {"crashDiagnostics":[{"callStackTree":{"callStacks":[]},"diagnosticMetaData":{"objectiveCexceptionReason":\(reason)}}]}
            """)
        #expect(try file.event().termination?.exceptionName == "E")
        #expect(try file.event().termination?.exceptionMessage == nil)
        #expect(!file.reports[0].text.contains("ada".utf8))
    }

    @Test func settingsThatKeepAnEventApartAreNamed() {
        let app = #""contexts":{"app":{"app_identifier":"com.example.shop","build_type":"test"}},"#
        let warnings = WholeFile(event(type: "E", mechanism: #""handled":false"#, more: app)).warnings
        #expect(warnings.map { $0.prefix(19) } == ["is from TestFlight,", "has a release that "])
    }

    @Test func aTreeThatLoopsIsRefused() throws {
        let graph = try WholeFile.text("sentry-flame-graph.envelope").replacing("[1,2]", with: "[1,0]")
        #expect(WholeFile(graph).faults.first?.contains("two parents") == true)
        let flat = try WholeFile.text("sentry-flat-tree.envelope").replacing(
            #""parent_index":0"#, with: #""parent_index":2"#)
        #expect(WholeFile(flat).faults.first?.contains("parent_index") == true)
    }

    @Test(
        arguments: [
            ("write to a.b+c@example.co.uk.", "write to [e-mail]."), ("to:a@example.com", "to:[e-mail]"),
            ("from 10.0.0.1:443 and [2001:db8::1]", "from [address]:443 and [[address]]"),
            ("a@example.com... b%40example.com ip-10.0.0.1", "[e-mail]... [e-mail] ip-[address]"),
            ("/home/ada/app and /Users/ada", "/home/USER/app and /Users/USER"),
            (
                "shop@2.1.0 icon@2x.png add::face 1.2.3 a.swift:12:3",
                "shop@2.1.0 icon@2x.png add::face 1.2.3 a.swift:12:3"
            ),
        ])
    func addressesAndHomeFoldersAreTakenOutOfText(text: String, kept: String) throws {
        let crash = try WholeFile(event(type: "E", value: text, mechanism: #""type":"nsexception","handled":false"#))
            .event()
        #expect(crash.message == kept)
    }

    @Test(arguments: [
        ("St13runtime_error", "std::runtime_error"), ("P5Fault", "Fault*"), ("shop::Fault", "shop::Fault"),
    ])
    func aCXXExceptionIsNamedByItsType(written: String, name: String) throws {
        let mechanism = #""type":"cpp_exception","handled":false"#
        let crash = WholeFile(event(type: "C++ Exception", value: "\(written): no till", mechanism: mechanism))
        #expect(try crash.event().termination?.exceptionName == name)
        #expect(try crash.event().termination?.exceptionMessage == "no till")
    }
}
