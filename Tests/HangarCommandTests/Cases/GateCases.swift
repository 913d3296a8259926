import TestSupport
import Testing

@Suite struct GateCases: CaseSuite {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func aCrashStormFailsBeforeAnyMetricHasCome() throws {
        #expect(try run("ingest gate/crash-storm S").status == 0)
        for line in ["compare 2.0.0 2.1.0 gate/crash-storm S", "compare previous latest"] {
            let outcome = try run(line)
            #expect(outcome.status == 1)
            #expect(outcome.output.flowed.contains("2,000 crashes"))
            #expect(outcome.output.contains("Cart.averagePrice()"))
        }
        #expect(try json("compare 2.0.0 2.1.0").storms[0].events.candidate.number == 2000)
        #expect(try text("report").contains("2.1.0+210 has sent 2,000 crashes, and no metric payload yet"))
        #expect(try run("report --budget hangRate.p90=1000").status == 3)
    }

    @Test(arguments: [("small-bad-release", "210"), ("beta", "210"), ("hex-builds", "7c01e3ab")])
    func theNewestReleaseIsTheOneJudged(file: String, build: String) throws {
        let outcome = try run("report gate/\(file).jsonl.gz --budget hangRate.p90=20 --format json")
        let report = try Value(parsing: outcome.output)
        #expect(outcome.status == 1)
        #expect(report.budgets.items.map(\.build.text) == [build])
        #expect(report.releases.items.last?.build.text == build)
        #expect(try run("compare previous latest gate/\(file).jsonl.gz").status == 1)
    }

    @Test func releasesWithNoSystemInCommonAreNotPassed() throws {
        let outcome = try run("compare 2.0.0 2.1.0 gate/no-common-os.jsonl.gz")
        #expect(outcome.status == 3)
        #expect(outcome.output.flowed.contains("from 5.77 s/h to 327 s/h"))
    }

    @Test func oneTestFlightReportChangesNothingAboutTheFleet() throws {
        let both = "SAMPLE gate/one-testflight-hang.json"
        #expect(try text("cause 8e19eb \(both)").contains("In 2.1.0+210, its share of sampled hang time is 41%"))
        #expect(
            try text("report \(both)").ranges(of: "only in").count == text("report SAMPLE").ranges(of: "only in").count)
        #expect(try json("report \(both) --release latest").releases.items.map(\.version.text) == ["2.1.0"])
        #expect(try json("report \(both) --channel testFlight").releases.items.map(\.version.text) == ["2.2.0"])
    }

    @Test(
        arguments: [("2026-10-05T18:00", nil, 1), (nil, "2026-10-05T06:00", 1), ("2026-10-06T01:00", nil, 0)]
            as [(String?, String?, Int)])
    func aDateFilterKeepsAPayloadWhosePeriodOverlapsIt(since: String?, until: String?, kept: Int) throws {
        let day = #"{"timeStampEnd":"2026-10-05 23:59:00","# + Payloads.day(foreground: 60, hangs: []).dropFirst()
        try scratch.write("day.json", day)
        #expect(try run("ingest day.json").status == 0)
        let filter = since.map { "--since \($0)" } ?? "--until \(until ?? "")"
        #expect(try json("report day.json \(filter)").releases.items.count == kept)
        #expect(try json("report \(filter)").releases.items.count == kept)
    }
}
