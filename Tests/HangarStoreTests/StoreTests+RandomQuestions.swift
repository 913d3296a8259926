import AnswerSupport
import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender
import HangarSymbols
import TestSupport
import Testing

@testable import HangarStore

/// Files and each engine must give the same JSON, whatever has been worked out ahead of time.
extension StoreTests {
    private static let symbols = SymbolIndex(paths: ["\(repository)/Tests/Fixtures/TwoReleases/dSYMs"])

    @Test(arguments: Engine.all, 1...3 as ClosedRange<UInt64>)
    func randomQuestionsOfARandomFleetGetTheFilesAnswers(engine: Engine, seed: UInt64) throws {
        var fleet = RandomFleet(seed: seed)
        let place = try Place(engine)
        let lines = try fleet.lines(400)
        // The symbols come after some events have been blamed without them, and the last events are never blamed.
        try place.ingest("a", Array(lines[..<200]))
        try place.open().settle()
        _ = try Ingestion(into: place.open(), at: now).addSymbols(Self.symbols)
        try place.ingest("b", Array(lines[200..<380]))
        if seed != 1 { try place.open().settle() }
        try place.ingest("c", Array(lines[380...]))

        var files = place.files
        files.symbols = Self.symbols
        var stored = try place.stored
        if seed == 3 {
            files.ownership = Ownership(notMine: [Glob("OrderDatabase.*")])
            stored.ownership = files.ownership
        }
        let causes = try files.report().summary.causes
        try #require(causes.contains { $0.label.title == "Session.refreshToken()" })
        for _ in 0..<4 {
            let id = fleet.pick(causes).id
            let questions: [(View, [String])] = [
                (.report, [fleet.slicing()]), (.report, ["release=\(fleet.release())"]),
                (.cause, ["id=\(id)", fleet.slicing()]), (.trend, []),
                (.comparison, ["base=\(fleet.release())", "candidate=\(fleet.release())"]),
            ]
            for (view, own) in questions {
                let items = (own + fleet.filters()).joined(separator: "&")
                let difference = try difference(ask(view, items, of: stored), ask(view, items, of: files))
                #expect(difference == nil, "\(view.jsonPath)?\(items)")
            }
            let search = fleet.pick(["cause=\(id)", "install=\(fleet.install())", "limit=7"])
            let difference = try difference(
                shown(stored, search, withPaths: false), shown(files, search, withPaths: false))
            #expect(difference == nil, "\(search)")
        }
    }

    /// With this many, percentiles are rounded, and a folder answers from its roll-ups and from what came since.
    @Test(arguments: Engine.all) func aLargeFleetGetsTheFilesAnswersToo(engine: Engine) throws {
        var fleet = RandomFleet(seed: 4)
        let place = try Place(engine)
        // These only make up the number, and are as quick to read as a payload can be.
        let filler = (0..<Precision.mostExactPayloads - 3000).map {
            #"{"appVersion":"0","cpuMetrics":{"cumulativeCPUTime":\#($0)}}"#
        }
        try place.ingest("filler", filler)
        for (name, count) in [("a", 3100), ("b", 300)] {
            try place.ingest(name, (0..<count).map { _ in fleet.smallDay() })
            try place.open().settle()
        }
        try place.ingest("c", (0..<300).map { _ in fleet.smallDay() })
        if let folder = try place.open() as? SQLiteStore {
            #expect(try folder.database.integer("SELECT count(*) FROM rollups") > 100)
        }
        let questions: [(View, String)] = [
            (.report, "by=day&since=2025-10-12T14:00"), (.report, "by=label:com.example.shop.screen"),
            (.report, "by=device&label=screen=Cart"),
            (.comparison, "base=2.0.0&candidate=2.1.0&os=18"), (.trend, "region=DE"),
        ]
        for (view, items) in questions {
            let difference = try difference(ask(view, items, of: place.stored), ask(view, items, of: place.files))
            #expect(difference == nil, "\(view.jsonPath)?\(items)")
        }
        #expect(try place.stored.report().precision == .rounded)

        // As a Hangar would have left it that had no such dimension.
        if let folder = try place.open() as? SQLiteStore {
            let region = Database.Value.words([DictionaryEntry(.region).id])
            try folder.database.run("DELETE FROM rollups WHERE tag_keys = ?", region)
            #expect(try difference(report(place.stored, "by=region"), report(place.files, "by=region")) == nil)
        }

        // Nothing can be taken out of a roll-up, so a prune must not leave one in use.
        let store = try place.open()
        let before = try place.stored.report().summary.releases.map(\.payloads).reduce(0, +)
        let removed = try store.forget(installs: store.numbers(of: #require(Install(id: "install-1"))))
        #expect(removed > 50)
        #expect(try place.stored.report().summary.releases.map(\.payloads).reduce(0, +) == before - removed)
    }
}
