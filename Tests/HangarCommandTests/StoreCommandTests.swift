import Foundation
import TestSupport
import Testing

@Suite struct StoreCommandTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func answer(_ words: [String]) throws -> NSDictionary {
        var json = try #require(
            Value(parsing: scratch.hangar(words + ["--format", "json"]).output).raw as? [String: Any])
        json["inputs"] = nil
        return NSDictionary(dictionary: json)
    }

    /// Enough for three commits.
    private func writeFleet() throws -> Int {
        let count = 60_000
        let hangs = (0..<count).map {
            #"{"timeStampBegin":"2026-10-05","appVersion":"1","cpuMetrics":{"cumulativeCPUTime":\#($0)}}"#
        }
        try scratch.write("fleet.jsonl", hangs.joined(separator: "\n"))
        return count
    }

    @Test func theStoreAnswersAsTheFilesDoAndALateDSYMNamesOldReports() throws {
        #expect(try scratch.json(["ingest", sample[0]]).inputs.read.number == 1923)
        #expect(try answer(["report"]) == answer(["report", sample[0]]))
        #expect(
            try scratch.json(["symbols", "missing"]).missingSymbols.items.map(\.releases[0].text) == [
                "2.1.0+210", "2.0.0+200",
            ])

        #expect(try scratch.json(["symbols", "add", sample[2]]).symbols.items.map(\.new.number) == [1, 1])
        #expect(try scratch.json(["symbols", "list"]).symbols.items.map(\.binary.text) == ["Shop", "Shop"])
        #expect(try scratch.json(["symbols", "missing"]).missingSymbols.items.isEmpty)
        for words in [["report"], ["cause", "8e19eb"], ["compare", "2.0.0", "2.1.0"], ["show", "--kind", "crash"]] {
            #expect(try answer(words) == answer(words + sample), "\(words)")
        }
        // The names are cached by now, so no symbolizer is needed.
        let cached = try scratch.run(
            [program, "report", "--store", "store"], environment: ["HANGAR_SYMBOLIZER": "/absent"])
        #expect(cached.status == 0)
        #expect(cached.output.contains("PriceFormatter.swift:7"))
    }

    @Test func readingFilesStoresNothingAndPruningEmptiesTheStore() throws {
        try scratch.write("a.json", Payloads.hang(date: "2020-01-01 00:00:00"))
        #expect(try scratch.hangar(["report", "a.json"]).status == 0)
        #expect(!FileManager.default.fileExists(atPath: scratch["store"]))
        #expect(try scratch.json(["ingest", "."]).inputs.read.number == 1)
        #expect(try scratch.json(["ingest", "."]).inputs.duplicates.number == 1)
        #expect(try scratch.hangar(["prune", "--older-than", "90"]).status == 2)
        #expect(try scratch.json(["prune", "--older-than", "90d"]).removed.number == 1)
        #expect(try scratch.hangar(["report"]).errors.flowed.contains("has no reports"))
    }

    @Test func theDefaultStoreIsInTheUsersDataFolder() throws {
        let outcome = try scratch.run(
            [program, "ingest", "-"], input: Payloads.hang(),
            environment: ["HANGAR_STORE": "", "XDG_DATA_HOME": scratch["data"]])
        #expect(outcome.status == 0)
        #expect(FileManager.default.fileExists(atPath: scratch["data/hangar/hangar.sqlite"]))
    }

    @Test func aKilledIngestIsFinishedByRunningItAgain() throws {
        let count = try writeFleet()
        // The pipe stays open, so the ingest is still under way, with some of it committed, when it is killed.
        try scratch.shell(
            """
            mkfifo pipe; '\(program)' ingest - --store store < pipe & exec 3> pipe; cat fleet.jsonl >&3
            until '\(program)' prune --dry-run --older-than 9999w --store store | grep -q 'leaving [1-9]'; do sleep 0.2; done
            kill -9 $!; wait $! || true
            """)
        let again = try scratch.json(["ingest", "fleet.jsonl"]).inputs
        #expect(try #require(again.read.number) > 0)
        #expect(try #require(again.duplicates.number) > 0)
        #expect(try scratch.json(["report"]).releases[0].payloads.number == Double(count))
        #expect(try answer(["report"]) == answer(["report", "fleet.jsonl"]))
    }

    @Test func aFullDiskKeepsWhatWasReportedAsStored() throws {
        let count = try writeFleet()
        // A limit on file size, in blocks of 512 bytes, makes writes fail as on a full disk and needs no privileges.
        let full = try scratch.run(["sh", "-c", "ulimit -f 24000; exec '\(program)' ingest fleet.jsonl --store store"])
        let claim = try #require(
            full.errors.flowed.firstMatch(of: #/Before that, ([\d,]+) new payloads/#), "\(full.errors)")
        let stored = try #require(Double(String(claim.1).replacing(",", with: "")))
        #expect(full.status == 2)
        #expect(stored > 0)
        #expect(stored < Double(count))
        let again = try scratch.json(["ingest", "fleet.jsonl"]).inputs
        #expect(again.duplicates.number == stored)
        #expect(again.read.number == Double(count) - stored)
    }

    @Test func twoIngestsAtOnceStoreEachPayloadOnce() throws {
        let count = try writeFleet()
        let ingest = "'\(program)' ingest fleet.jsonl --store store --format json"
        try scratch.shell("\(ingest) > 1.out & \(ingest) > 2.out; wait $!")
        let counts = try ["1.out", "2.out"].map {
            try Value(parsing: String(contentsOfFile: scratch[$0], encoding: .utf8)).inputs.read.number ?? 0
        }
        #expect(counts.reduce(0, +) == Double(count))
        #expect(try scratch.json(["report"]).releases[0].payloads.number == Double(count))
    }
}
