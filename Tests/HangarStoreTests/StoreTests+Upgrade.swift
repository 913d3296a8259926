import AnswerSupport
import Foundation
import HangarModel
import HangarPipeline
import HangarSymbols
import TestSupport
import Testing

@testable import HangarStore

/// Stores that version 1 wrote.
extension StoreTests {
    private static let fixtures = "\(repository)/Tests/Fixtures/1"

    /// Copies a fixture's store for this engine, and returns where it is. ClickHouse's is on the engine's first server.
    private func versionOne(_ fixture: String, on engine: Engine, beside place: Place) throws -> String {
        guard let host = engine.hosts?.prefix(while: { $0 != "," }) else {
            try place.scratch.shell("cp -R '\(Self.fixtures)/\(fixture)/store' one; gunzip -r one")
            return place.scratch["one"]
        }
        let name = "one_\(place.scratch.path.suffix(12))"
        try place.scratch.shell(
            """
            cd '\(Self.fixtures)/\(fixture)/clickhouse'
            curl -fsS http://\(host)/ -d 'CREATE DATABASE \(name)'
            while read -r _ _ table rest; do
                curl -fsS http://\(host)/ -d "CREATE TABLE \(name).$table $rest"
                gzip -dcf $table.native* | curl -fsS "http://\(host)/?query=INSERT+INTO+\(name).$table+FORMAT+Native" --data-binary @-
            done < tables.sql
            """)
        return "http://\(host)/\(name)"
    }

    private func open(_ location: String, beside place: Place, with rereader: Rereader = Rereader()) throws -> any Store
    {
        guard location.hasPrefix("http") else { return try SQLiteStore(folder: location, .existing, upgrade: rereader) }
        return try ClickHouseStore(
            ClickHouseAddress(location), creates: false, cacheFolder: place.scratch["cache"], upgrade: rereader)
    }

    @Test(arguments: Engine.all) func aSmallStoreOfVersionOneOpensWhole(engine: Engine) throws {
        let place = try Place(engine)
        let location = try versionOne(".", on: engine, beside: place)
        for _ in 0..<2 {
            let store = try open(location, beside: place)
            #expect(try store.payloads == 5)
            #expect(try report(Query(store: store)).contains("PriceFormatter.string(_:)"))
        }
    }

    @Test(arguments: Engine.all) func aFleetsStoreOfVersionOneOpensWhole(engine: Engine) throws {
        let place = try Place(engine)
        let store = try open(versionOne("fleet", on: engine, beside: place), beside: place)
        var files = Query(paths: ["\(Self.fixtures)/fleet/reports"], store: store)
        files.symbols = SymbolIndex(paths: ["\(repository)/Tests/Fixtures/TwoReleases/dSYMs"])
        let stored = Query(store: store)
        #expect(try difference(report(stored, "by=label:screen"), report(files, "by=label:screen")) == nil)
        #expect(try store.symbolFiles().count == 2)
        // The report that named this function had been pruned. The ids were in the originals' envelopes.
        #expect(try shown(stored, "install=install-1").contains("UIApplicationMain"))
        #expect(try StoreCheck(at: "one") { store }.faults == [])

        let text = try place.scratch.shell("gzip -dc '\(Self.fixtures)/fleet/report.json.gz'")
        let then = try #require(JSONSerialization.jsonObject(with: Data(text.utf8)) as? [String: Any])
        let summary = try stored.report().summary
        #expect(
            (then["releases"] as? [[String: Any]])?.map { $0["payloads"] as? Int } == summary.releases.map(\.payloads))
        #expect((then["causes"] as? [[String: Any]])?.map { $0["id"] as? String } == summary.causes.map(\.id))
    }

    @Test(arguments: Engine.all) func theFirstTokensAreTheOnesKept(engine: Engine) throws {
        let place = try Place(engine)
        let first = CollectorTokens.random()
        #expect(try place.open().keep(first) == first)
        #expect(try place.open().keep(.random()) == first)
    }

    @Test func aDamagedOriginalDoesNotStopAnUpgrade() throws {
        let place = try Place(.sqlite)
        let location = try versionOne("fleet", on: .sqlite, beside: place)
        try Database(path: "\(location)/hangar.sqlite", creates: false, location: "").script(
            "UPDATE originals SET zstd = substr(zstd, 1, 40) WHERE id = (SELECT max(id) FROM originals WHERE file LIKE '%diagnostics%')"
        )
        let rereader = Rereader()
        #expect(try open(location, beside: place, with: rereader).payloads == 2224)
        #expect(rereader.damaged == ["reports/diagnostics.jsonl"])
    }
}
