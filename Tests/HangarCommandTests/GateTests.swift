import TestSupport
import Testing

@Suite struct GateTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func theSamplesNewReleaseIsWorseAndOnlyItsNewCauseIsBlamed() throws {
        let outcome = try scratch.hangar(["compare", "2.0.0", "2.1.0+210", "--format", "json"] + sample)
        let comparison = try Value(parsing: outcome.output)
        #expect(outcome.status == 1)
        #expect(comparison.verdict.text == "worse")
        #expect(comparison.metrics.hangRate.verdict.text == "worse")
        #expect(
            comparison.causes.items.filter { $0.change.text != "same" }.map {
                "\($0.function.text ?? "") \($0.change.text ?? "")"
            } == ["PriceFormatter.string(_:) new"])
    }

    @Test(
        arguments: [
            (["compare", "2.1.0", "2.0.0"], 0), (["compare", "2.1.0", "2.0.0", "--budget", "hangRate.p90=10"], 1),
            (["compare", "2.0.0", "2.1.0", "--tolerance", "90%"], 0),
            (["compare", "2.0.0", "2.1.0", "--tolerance", "100%"], 2),
            (["compare", "2.0.0", "2.1.0", "--tolerance", "10"], 2), (["compare", "2.0.0", "9"], 3),
            (["compare", "previous", "latest"], 1), (["compare", "2.1.0", "2.1.0+210"], 2),
            (["report", "--budget", "hangRate.p50=5", "--release", "previous"], 0),
            (["report", "--budget", "exits.foreground.watchdog=1", "--release", "9"], 3),
            (["report", "--budget", "hangRate.p90=20"], 0),
            (["report", "--budget", "hangRate.p90=20", "--budget", "hangRate.p50=5"], 1),
            (["report", "--budget", "hangRate.p50=5", "--release", "2.0.0"], 0),
            (["report", "--budget", "hangs=1"], 2),
        ] as [([String], Int32)])
    func theExitStatusIsTheGate(words: [String], status: Int32) throws {
        #expect(try scratch.hangar(words + sample).status == status)
    }

    @Test func strayBuildsAndSpanningPayloadsDoNotDecideABudget() throws {
        let day = { (version: String, seconds: Int, hangs: UInt64) in
            Payloads.day(
                foreground: seconds, hangs: [(1000, 1000, hangs)], metadata: Payloads.metadata(version: version))
        }
        let fleet = (0..<40).flatMap { [day("1", 3600 + $0, 5), day("2", 3600 + $0, 5)] }
        let spanning = #"{"includesMultipleApplicationVersions":true,"# + day("2", 3600, 900).dropFirst()
        try scratch.write("a.jsonl", (fleet + [day("3", 60, 0)]).joined(separator: "\n"))
        try scratch.write("b.json", spanning)
        #expect(try scratch.hangar(["report", "a.jsonl", "--budget", "hangRate.mean=4"]).status == 1)
        #expect(
            try scratch.hangar(["report", "a.jsonl", "--budget", "hangRate.mean=4", "--release", "2.O"]).status == 3)
        #expect(try scratch.hangar(["ingest", "a.jsonl", "b.json"]).status == 0)
        for paths in [["a.jsonl", "b.json"], []] {
            #expect(
                try scratch.json(["compare", "1", "2", "--budget", "hangRate.mean=6"] + paths).budgets[0].outcome.text
                    == "kept")
        }
    }

    @Test func markdownIsShortEnoughForAComment() throws {
        let text = try scratch.hangar(["compare", "2.0.0", "2.1.0", "--format", "markdown"] + sample).output
        #expect(text.count < 3000)
        #expect(text.contains("worse"))
        #expect(text.contains("PriceFormatter"))
    }
}
