import Foundation
import TestSupport
import Testing

@Suite(.enabled(if: Engine.areServersWanted)) struct ClickHouseCommandTests {
    private let scratch: Scratch

    init() throws {
        try #require(!Engine.servers.isEmpty, "make test-clickhouse starts the servers")
        scratch = try Scratch()
    }

    private func output(_ words: [String], store: String = "") throws -> String {
        let outcome = try scratch.run(
            [program] + words + ["--format", "json"],
            environment: ["HANGAR_STORE": store, "XDG_CACHE_HOME": scratch["cache"]])
        try #require(outcome.status < 2, "\(outcome.errors)")
        return outcome.output
    }

    @Test(arguments: Engine.servers) func theSampleGivesTheSameJSONOnBothEngines(engine: Engine) throws {
        let store = engine.place(in: scratch)
        _ = try output(["ingest"] + sample, store: store)
        _ = try output(["migrate", store, "copy"])
        for words in [["report"], ["cause", "8e19eb"], ["compare", "2.0.0", "2.1.0"], ["show", "--kind", "crash"]] {
            #expect(try output(words, store: store) == output(words, store: "copy"), "\(words)")
        }
        #expect(try output(["report", "--os", "18"], store: store).contains("PriceFormatter.swift"))
    }

    @Test func twoIngestsAtOnceMakeTheStoreAndCountEachPayloadOnce() throws {
        let store = Engine.servers[0].place(in: scratch)
        let ingest = "'\(program)' ingest '\(sample[0])' --store \(store)"
        try scratch.shell("\(ingest) & \(ingest); wait $!")
        _ = try output(["ingest", sample[0]], store: "folder")
        #expect(try output(["report"], store: store) == output(["report"], store: "folder"))
    }

    @Test(arguments: Engine.servers) func twoCollectorsShareReportsAndSymbols(engine: Engine) throws {
        let flags = ["--store", engine.place(in: scratch)]
        let first = try Served(flags)
        let second = try Served(flags)
        try first.addSample()
        #expect(try second.ask("POST", "/v1/reports", body: first.bytes(of: "all.tar")).status == 200)
        // The second is asked first, so its names come from the symbol files and not from the first one's look-ups.
        let report = try second.ask("GET", "/v1/report")
        #expect(report.json.inputs.read.number == 1923)
        #expect(report.body.contains("PriceFormatter.swift"))
        #expect(try first.ask("GET", "/v1/report").body == report.body)
    }

    @Test func uploadsGet503WhileTheServerIsDownAnd200After() throws {
        let server = try ClickHouseServer()
        let collector = try Served(["--store", "http://tester:p@ss/w%25rd@\(server.host)/fleet"])
        #expect(try collector.post(Payloads.hang(seconds: 1)).status == 200)
        server.stop()
        let refusal = try collector.post(Payloads.hang(seconds: 2))
        #expect(refusal.status == 503)
        #expect(refusal.asksToRetry)
        #expect(try collector.ask("GET", "/v1/report").status == 503)
        try server.start()
        #expect(try collector.post(Payloads.hang(seconds: 2)).status == 200)
        #expect(try collector.stored() == 2)
        #expect(collector.log.contains("cannot be reached"))
        #expect(!collector.log.contains("p@ss"))
    }

    @Test func aKilledMigrationIsResumed() throws {
        let count = 50_000
        let lines = (0..<count).map {
            #"{"timeStampBegin":"2026-10-05","appVersion":"1","cpuMetrics":{"cumulativeCPUTime":\#($0)},"#
                + #""padding":"\#(UUID())\#(UUID())\#(UUID())"}"#
        }
        _ = try output(["ingest", scratch.write("fleet.jsonl", lines.joined(separator: "\n"))], store: "folder")
        let store = Engine.servers[0].place(in: scratch)
        // It runs in short turns, so that however slow the looks are, it is killed with some copied and some not.
        try scratch.shell(
            """
            '\(program)' migrate folder \(store) &
            until kill -STOP $!; '\(program)' prune --dry-run --older-than 9999w --store \(store) | grep -q 'leaving [1-9]'
            do kill -CONT $!; sleep 0.1; done
            kill -9 $!; wait $! || true
            """)
        let again = try Value(parsing: output(["migrate", "folder", store]))
        let (copied, present) = (try #require(again.copied.number), try #require(again.present.number))
        #expect(copied > 0)
        #expect(present > 0)
        #expect(copied + present == Double(count))
        #expect(try output(["report"], store: store) == output(["report"], store: "folder"))
    }
}
