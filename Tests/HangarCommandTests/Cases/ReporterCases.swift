import Foundation
import TestSupport
import Testing

@Suite struct ReporterCases: CaseSuite {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test(
        arguments: [
            ("show reporters/asc-diagnostic-logs.json", ["1.07 GB, in Pantry.saveAll()", "Pantry.swift:90"]),
            (
                "report reporters/asc-signatures.json",
                ["62% Pantry.sortAll()", "signatures that Apple does not list (38%)"]
            ),
            ("show reporters/asc-pulled.json", ["Apple gives this signature 85%", "Pantry.swift:90"]),
            (
                "report reporters/asc-perf-power.json",
                ["By Apple's figures, the median hang rate is 4.00 in 2.1.0, against 1.50"]
            ),
            ("show reporters/swift-backtrace.txt", ["Index out of range", "in Till.price(at:)", "till.swift:2"]),
            ("show reporters/swift-backtrace.json", ["in Till.price(at:)", "till.swift:2"]),
            ("show reporters/kscrash.json", ["a bad memory access, in Larder+0x8a40"]),
            ("show reporters/plcrashreporter.txt", ["a bad memory access, in Larder+0x8a40", "2.1.0+210"]),
            ("show reporters/crashlytics.txt", ["in Pantry.item(at:)", "Pantry.swift:21"]),
            ("show reporters/leaks.txt", ["A cycle of Shelf and Pantry", "64 B"]),
            ("show reporters/stackshot.ips", ["in Larder+0x8a3f", "blocked in the kernel, as measured"]),
        ] as [(String, [String])])
    func eachReportersFileGivesItsAnswer(line: String, right: [String]) throws {
        let output = try text(line + " --strict")
        for words in right { #expect(output.contains(words)) }
    }

    @Test func oneFunctionHasOneIDAndOneCrashIsNotAddedUp() throws {
        let report = try json(
            "report reporters/kscrash.json reporters/plcrashreporter.txt reporters/sentry-flat-tree.envelope")
        let causes = report.causes.items.filter { $0.function.text == "Larder+0x8a40" }
        #expect(causes.map(\.source.text) == ["sentry", "kscrash", "system"])
        #expect(Set(causes.map(\.id.text)).count == 1)
        #expect(report.releases[0].events.crash.number == 1)
        #expect(report.sources.items.map(\.text) == ["system", "sentry", "kscrash"])
        #expect(
            try text("report reporters/kscrash.json reporters/plcrashreporter.txt").contains(
                "Sources: system reports and KSCrash."))
    }

    @Test func signaturesAreNeverCountedOrAddedToSeconds() throws {
        let report = try json("report reporters/asc-pulled.json reporters/asc-diagnostic-logs.json")
        #expect(report.groups.items.map(\.unit.text) == ["share", "bytes"])
        #expect(report.releases.items.allSatisfy { $0.events.diskWrite.number == nil })
        #expect(abs((report.causes.items.last?.share.number ?? 0) - 0.85) < 1e-9)
    }

    @Test(arguments: [
        "status", "report", "trend", "show", "report --format html", "export --format pprof -o p.gz",
        "export --format speedscope",
    ])
    func everyCommandReadsThemAll(command: String) throws {
        let outcome = try run("\(command) reporters/ --strict")
        #expect(outcome.status == 0, "\(outcome.errors)")
    }

    /// 200 sessions of half an hour in each release, and hangs of 2 s.
    private func sessions(hangs: [String: Int]) throws -> String {
        let lines = hangs.flatMap { version, count in
            let release = "shop@\(version)"
            let date: (Int) -> String = { "2026-10-0\(1 + $0 % 5)T10:00:00Z" }
            return (0..<200).map {
                #"{"sid":"\#(version)-\#($0)","did":"\#(version)-\#($0)","started":"\#(date($0))","duration":1800,"status":"\#($0 < 4 ? "crashed" : "exited")","attrs":{"release":"\#(release)"}}"#
            }
                + (0..<count).map {
                    #"{"event_id":"\#(version)-\#($0)","timestamp":"\#(date($0))","release":"\#(release)","user":{"id":"\#(version)-\#($0)"},"exception":{"values":[{"type":"App Hanging","value":"at least 2000 ms","mechanism":{"type":"AppHang"},"stacktrace":{"frames":[{"package":"Shop","function":"load()"}]}}]}}"#
                }
        }
        try scratch.write("sentry.jsonl", lines.joined(separator: "\n"))
        return "sentry.jsonl"
    }

    @Test func sessionsStandInForMetricsAndSaySo() throws {
        let file = try sessions(hangs: ["1.0": 20, "2.0": 200])
        let report = try text("report \(file)")
        #expect(report.contains("2.0 has 4.00 s of reported hangs (0.40 in 1.0) and 0.040 crashes (0.040 in 1.0)"))
        #expect(report.contains("its use is the length of Sentry's sessions"))
        let comparison = try run("compare 1.0 2.0 \(file)")
        #expect(comparison.status == 1)
        #expect(comparison.output.flowed.contains("Over its 100 h of Sentry's sessions"))
        #expect(try text("status \(file)").contains("Sentry's sessions"))
        #expect(try run("compare 1.0 2.0 \(sessions(hangs: ["1.0": 100, "2.0": 110]))").status != 1)
    }

    @Test func sessionsGiveWayToMetricKitsMetrics() throws {
        try scratch.write(
            "session.json",
            #"{"sid":"a","started":"2025-10-21T10:00:00Z","duration":80000,"status":"crashed","attrs":{"release":"com.example.shop@2.1.0+210"}}"#
        )
        for command in ["report", "trend"] {
            let key = command == "report" ? "releases" : "series"
            let answers = try ["", " session.json"].map { try json("\(command) SAMPLE\($0)")[key].raw as? NSArray }
            #expect(answers[0] != nil)
            #expect(answers[0] == answers[1])
        }
    }
}
