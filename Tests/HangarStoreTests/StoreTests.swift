import Foundation
import HangarModel
import HangarPipeline
import TestSupport
import Testing

@testable import HangarStore

/// What any engine must do.
@Suite struct StoreTests {
    let now = Place.now

    @Test(arguments: Engine.all) func aPayloadIsKeptOnceWhoeverOffersIt(engine: Engine) throws {
        let place = try Place(engine)
        #expect(try place.ingest("a", days(0..<5) + days(0..<2)).duplicates == 2)
        let again = try place.ingest("b", days(0..<7))
        #expect(again.read == 2)
        #expect(again.duplicates == 5)
        #expect(try place.open().payloads == 7)
    }

    @Test(arguments: Engine.all) func pruningGoesByDateAndLastsThroughAReread(engine: Engine) throws {
        let place = try Place(engine)
        let old = Payloads.hang(seconds: 1, date: "2026-01-01 00:00:00")
        try place.ingest(
            "a",
            ["[\(old),\(Payloads.hang(seconds: 2))]", Payloads.hang(seconds: 3, date: "2026-01-02 00:00:00"), undated])
        let store = try place.open()
        #expect(try store.prune(before: 1_780_000_000, isDryRun: true) == (2, 2))
        #expect(try store.payloads == 4)
        #expect(try store.prune(before: 1_780_000_000, isDryRun: false) == (2, 2))
        let pruned = try report(Query(store: store))
        #expect(try pruned == report(Query(paths: [place.scratch.write("rest", Payloads.hang(seconds: 2) + undated)])))
        #expect(try store.reread() == 2)
        #expect(try report(Query(store: store)) == pruned)
        #expect(try store.prune(before: now + 1, isDryRun: false) == (2, 0))
    }

    @Test(arguments: Engine.all) func whatPruningLeavesAnswersAsItsFilesDo(engine: Engine) throws {
        let place = try Place(engine)
        let lines = days(0..<450)
        try place.ingest("a", lines)
        #expect(try place.open().prune(before: 1_790_899_200, isDryRun: false).removed == 50)
        let rest = try place.scratch.write("rest", lines.filter { !$0.contains("2026-10-01") }.joined(separator: "\n"))
        #expect(try report(Query(store: place.open())) == report(Query(paths: [rest])))
    }

    @Test(arguments: Engine.all) func aChangeThatFailsLeavesNothingBehind(engine: Engine) throws {
        let place = try Place(engine)
        struct Fault: Error {}
        try place.ingest("a", days(0..<3))
        let store = try place.open()
        let before = try report(Query(store: store))
        #expect(throws: Fault.self) {
            try store.addSymbolFile(id: BuildID(high: 1, low: 1), name: "A", detail: 1, at: now) { _ in throw Fault() }
        }
        #expect(try report(Query(store: store)) == before)
        #expect(try store.symbolFiles().isEmpty)
    }

    @Test(arguments: Engine.all) func aBetterSymbolFileReplacesTheOldOneAndItsNames(engine: Engine) throws {
        let place = try Place(engine)
        let store = try place.open()
        let add = { (detail: UInt64) in
            try store.addSymbolFile(id: BuildID(high: 1, low: 2), name: "../A'", detail: detail, at: now) {
                try "\(detail)".write(toFile: $0, atomically: false, encoding: .utf8)
            }
        }
        #expect(try add(5))
        let first = try #require(store.symbolFiles().first)
        let names: [UInt64: [Symbol]] = [
            .max: [Symbol(function: "a()", module: "M", file: "a.swift", line: 3), Symbol(function: "b")]
        ]
        store.cache(names, in: first)
        #expect(try !add(5))
        #expect(try !add(4))
        #expect(try store.cachedNames(in: first, at: [.max, 1]) == names)
        #expect(try add(6))
        store.cache(names, in: first)
        let second = try #require(store.symbolFiles().first)
        try store.fetch(second)
        #expect(try store.cachedNames(in: second, at: [.max]).isEmpty)
        #expect(try String(contentsOfFile: second.path, encoding: .utf8) == "6")
        #expect(second.name == "../A'")
    }

    @Test(arguments: Engine.all) func usersTextStaysData(engine: Engine) throws {
        let place = try Place(engine)
        let text = #"'); DROP TABLE reports; -- \\ ` {a:String} %27 é\n"#
        let lines = (days(0..<3) + [Payloads.hang()]).map {
            $0.replacing("com.example.shop", with: text).replacing("Shop", with: text)
        }
        try place.ingest("it's `a` \\ file\n", lines)
        let stored = try Query(store: place.open())
        let files = Query(paths: [place.scratch["in"]])
        let filter = "app='); DROP*"
        #expect(try report(stored, filter) == report(files, filter))
        #expect(try report(stored, filter).contains("DROP TABLE"))
        #expect(try shown(stored) == shown(files))
    }

    @Test(.enabled(if: Corpus.isWanted), arguments: Engine.all)
    func theCorpusComesBackAsItWentIn(engine: Engine) throws {
        let place = try Place(engine)
        let folder = "\(Corpus.folder)/metrickit"
        _ = try Ingestion(into: place.open(), at: now).addReports([folder])
        #expect(try shown(Query(store: place.open())) == shown(Query(paths: [folder])))
        #expect(try report(Query(store: place.open())) == report(Query(paths: [folder])))
    }
}
