import Foundation
import TestSupport
import Testing

@Suite struct StatusCommandTests {
    /// One test, since taking the sample in is most of its time.
    @Test func theSampleShowsWhatWasPlantedInIt() throws {
        let scratch = try Scratch()
        #expect(
            try scratch.hangar(["ingest", "\(repository)/Sample/reports", "--symbols", "\(repository)/Sample/dSYMs"])
                .status == 0)

        let outcome = try scratch.hangar(["status", "--format", "json"])
        let findings = try Value(parsing: outcome.output).findings.items
        #expect(outcome.status == 1)
        #expect(findings.map(\.type.text) == ["regression", "newCause", "returned", "incident"])
        #expect(findings.map(\.version.text) == ["2.1.0", "2.1.0", "2.1.0", nil])
        #expect(
            findings.map(\.causes[0].function.text) == [
                "PriceFormatter.string(_:)", "PriceFormatter.string(_:)", "SearchIndex.countMatches(for:)",
                "Session.refreshToken()",
            ])
        #expect(findings[0].since.text == "2025-11-08")
        #expect(try #require(findings[0].low.number) < 1.7)
        #expect(try #require(findings[0].high.number) > 1.7)
        #expect(findings[2].causes[0].lastSeenIn.text == "1.9.0+190")
        #expect(findings[3].since.text == "2025-10-27")
        #expect(findings[3].until.text == "2025-10-29")

        let compared = try Value(parsing: scratch.hangar(["compare", "previous", "latest", "--format", "json"]).output)
        #expect(compared.metrics.hangRate.design.text == "paired")
        #expect(compared.metrics.hangRate.ratio.number == findings[0].ratio.number)

        let screen = try scratch.hangar(["status"]).output
        #expect(screen.split(separator: "\n", omittingEmptySubsequences: false).count <= 25)
        #expect(screen.widestLine <= 80)

        // In the middle of 2.0.0's rollout, the slow server is not laid at its door.
        let earlier = try scratch.json(["status", "--until", "2025-10-29"])
        #expect(earlier.findings.items.map(\.type.text) == ["incident"])
        #expect(earlier.findings[0].until.isNull)

        let report = try scratch.hangar(["report"]).output
        #expect(report.split(separator: "\n", omittingEmptySubsequences: false).count <= 62)
        #expect(report.flowed.prefix(330).contains("Its crash rate is"))
        #expect(report.flowed.prefix(330).contains("PriceFormatter.string(_:)"))
    }

    @Test func aCauseThatAnEarlierReleaseHadHasReturned() throws {
        let scratch = try Scratch()
        let fixture = "\(repository)/Tests/Fixtures/TwoReleases"
        try scratch.shell(
            "gzip -dc '\(fixture)/reports/generated-2.1.0-diagnostics.jsonl.gz' | sed 's/\"2.1.0\"/\"1.0.0\"/g' > older.jsonl"
        )
        let change: ([String]) throws -> String? = { more in
            let outcome = try scratch.hangar(["compare", "2.0.0", "2.1.0", "--format", "json"] + sample + more)
            return try Value(parsing: outcome.output).causes[0].change.text
        }
        #expect(try change([]) == "new")
        #expect(try change(["older.jsonl"]) == "returned")
    }

    @Test func withOneReportItSaysWhatItCouldNotLookFor() throws {
        let outcome = try Scratch().hangar(["status", "-"], input: Payloads.hang())
        #expect(outcome.status == 0)
        #expect(outcome.output.flowed.hasPrefix("There is too little to judge in com.example.shop as of 2026-10-05."))
        #expect(outcome.output.flowed.contains("There is no earlier release to compare with."))
    }
}
