import Foundation
import HangarModel
import HangarPipeline
import TestSupport
import Testing

@testable import HangarStore

@Suite(.enabled(if: Engine.areServersWanted)) struct ClickHouseUpgradeTests {
    private let fixtures = "\(repository)/Tests/Fixtures/1"

    /// Makes a database on the engine's first server from the tables that version 1 wrote, and returns its address.
    private func versionOne(on engine: Engine, beside place: Place) throws -> String {
        let host = try #require(engine.hosts).prefix { $0 != "," }
        let name = "one_\(place.scratch.path.suffix(12))"
        try place.scratch.shell(
            """
            cd '\(fixtures)/clickhouse'
            curl -fsS http://\(host)/ -d 'CREATE DATABASE \(name)'
            while read -r _ _ table rest; do
                curl -fsS http://\(host)/ -d "CREATE TABLE \(name).$table $rest"
                curl -fsS "http://\(host)/?query=INSERT+INTO+\(name).$table+FORMAT+Native" --data-binary @$table.native
            done < tables.sql
            """)
        return "http://\(host)/\(name)"
    }

    @Test(arguments: Engine.servers) func aStoreOfVersionOneOpensWhole(engine: Engine) throws {
        let place = try Place(engine)
        let address = try versionOne(on: engine, beside: place)
        try place.scratch.shell("cp -R '\(fixtures)/store' folder")
        let expected = try report(Query(store: SQLiteStore(folder: place.scratch["folder"], creates: false)))
        #expect(expected.contains("PriceFormatter.string(_:)"))
        for _ in 0..<2 { #expect(try report(Query(store: place.clickHouse(at: address, creates: false))) == expected) }
    }

    @Test(arguments: Engine.servers) func theFirstTokensAreTheOnesKept(engine: Engine) throws {
        let place = try Place(engine)
        let first = CollectorTokens.random()
        #expect(try place.open().keep(first) == first)
        #expect(try place.open().keep(.random()) == first)
    }
}
