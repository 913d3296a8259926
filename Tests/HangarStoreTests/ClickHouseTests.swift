import Foundation
import HangarFormats
import HangarModel
import TestSupport
import Testing

@testable import HangarPipeline
@testable import HangarStore

@Suite(.enabled(if: Engine.areServersWanted)) struct ClickHouseTests {
    private let shards: Engine

    init() throws {
        try #require(Engine.servers.count == 2, "make test-clickhouse starts the servers")
        shards = Engine.servers[0]
    }

    private func counts(_ source: String, in store: ClickHouseStore) throws -> [Int] {
        try store.cluster.rows(Cluster.Select(integers: ["count()"], from: source)).map { $0.count(0) }
    }

    private func failure(_ body: () throws -> Any) -> String {
        do { _ = try body() } catch let error as StoreError { return "\(error)" } catch {}
        return ""
    }

    @Test func theEnginesAreTheOldAndTheCurrentAndOnlyTheCurrentSyncs() throws {
        let found = try Engine.servers.map { engine in
            let store = try Place(engine).clickHouse()
            let source = "system.tables WHERE database = '\(store.cluster.address.database)' AND name = 'payloads'"
            return try store.cluster.rows(Cluster.Select(strings: ["version()", "create_table_query"], from: source))
                .map {
                    "\($0.text(0).prefix(2)) \($0.text(1).contains("fsync_after_insert = 1"))"
                }
        }
        #expect(found == [["18 false", "18 false"], ["26 true"]])
    }

    /// The stand-in for the current server keeps each request's settings for the next.
    @Test func insertsAreMadeSynchronousWhateverTheServersDefault() throws {
        let place = try Place(Engine.servers[1])
        try place.ingest("a", [Payloads.hang()])
        let changed = Cluster.Select(
            strings: ["name", "value"], from: "system.settings WHERE name = 'async_insert' AND changed")
        #expect(try place.clickHouse().cluster.rows(changed).map { $0.text(1) } == ["0"])
    }

    @Test(arguments: Engine.servers) func copiesThatSlipPastTheLookUpAreCountedOnce(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<60) + [Payloads.hang(), undated])
        let store = try place.clickHouse()
        // As a writer does that looked before the first had written. Rows a year apart are never merged.
        try store.forEachOriginal { originals in
            let copies = try originals.map { original in
                var copy = try original.read(from: store, with: reports)
                copy.stored = nil
                return (copy, copy.reports)
            }
            try store.write(copies, generation: 0, at: Place.now + 31_536_000)
        }
        let (rows, once) = (
            try counts(store.cluster.table("payloads"), in: store), try counts(store.reports, in: store)
        )
        #expect(rows == once.map { $0 * 2 } && once.reduce(0, +) == 62 && once.allSatisfy { $0 > 10 })
        var (stored, files) = (Query(store: store), Query(paths: [place.scratch["in"]]))
        (stored.wantsCohorts, files.wantsCohorts) = (true, true)
        #expect(try report(stored) == report(files) && shown(stored) == shown(files))
        #expect(try stored.run().fold.cohorts == files.run().fold.cohorts)
    }

    @Test(arguments: Engine.servers) func aWriteThatIsCutOffIsCompletedByItsRetry(engine: Engine) throws {
        let place = try Place(engine)
        let store = try place.clickHouse()
        let (table, away, home) = (store.cluster.table("series"), store.cluster.table("away"), ClickHouseStore.home)
        try store.cluster.run("RENAME TABLE \(table) TO \(away)", on: home)
        #expect(throws: Ingestion.Interruption.self) { try place.ingest("a", days(0..<30)) }
        try store.cluster.run("RENAME TABLE \(away) TO \(table)", on: home)
        #expect(try place.ingest("a", days(0..<30)).read == 30)
        #expect(try counts(store.cluster.table("originals"), in: store).reduce(0, +) == 60)
        #expect(try Ingestion(into: store, at: 0).reread() == 30)
        #expect(try report(Query(store: store)) == report(Query(paths: [place.scratch["in"]])))
    }

    @Test(arguments: Engine.servers) func whatArrivesDuringARereadIsKept(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<1))
        let count = try place.open().reread { text in
            try place.ingest("b", days(1..<9))
            return try reports(in: text)
        }
        #expect(count == 9)
    }

    @Test(arguments: Engine.servers) func aNewerFormatIsRefusedUntouched(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<3))
        let store = try place.clickHouse()
        let marks = store.cluster.table("hangar")
        try store.cluster.run("INSERT INTO \(marks) SELECT version + 1, shard, shards, generation FROM \(marks)")
        let attempts: [() throws -> Any] = [
            { try place.open() }, { try store.prune(before: .max, isTrial: false) }, { try store.reread { _ in [] } },
            { try store.add([], at: 0) }, { try Query(store: store).run() },
        ]
        for attempt in attempts { #expect(failure(attempt).contains("newer Hangar")) }
        #expect(
            try counts(store.reports, in: store).reduce(0, +) == 3 && counts(marks, in: store).allSatisfy { $0 == 2 })
    }

    @Test func onlyTheStoresOwnShardsInTheirOrderAreTaken() throws {
        let place = try Place(shards)
        #expect(failure { try place.clickHouse(creates: false) }.contains("has not been made yet"))
        let cluster = try place.clickHouse().cluster
        let (hosts, name) = (cluster.address.hosts, cluster.address.database)
        for list in [Array(hosts.reversed()), [hosts[0]]] {
            let url = "http://\(list.joined(separator: ","))/\(name)"
            #expect(failure { try place.clickHouse(at: url) }.contains("in the same order"))
        }
        #expect(failure { try place.clickHouse(at: "http://\(hosts[0])/system") }.contains("not Hangar's"))
        try cluster.run("DROP DATABASE \(name)", on: [1])
        #expect(failure { try place.open() }.contains("has lost its shard at \(hosts[1])"))
    }

    @Test func aPasswordIsUsedAndNeverShown() throws {
        let place = try Place(shards)
        let url = { (password: String) in place.location.replacing("//", with: "//tester:\(password)@") }
        #expect(try place.clickHouse(at: url("p@ss/w%25rd")).location == place.location)
        let refusal = failure { try place.clickHouse(at: url("secret")) }
        #expect(refusal.contains("did not accept the user and password") && !refusal.contains(/secret|tester/))
    }

    @Test func anOpenStoreFailsWhileTheServerIsDownAndThenRecovers() throws {
        let (server, place) = (try ClickHouseServer(), try Place(.sqlite))
        let store = try place.clickHouse(at: "http://\(server.host)/fleet")
        let files = try [0..<4, 0..<9].map { try place.scratch.write("\($0.count)", days($0).joined()) }
        _ = try Ingestion(into: store, at: 0).addReports([files[0]])
        server.stop()
        #expect(failure { try store.add([], at: 0) }.contains("cannot be reached: \(server.host)"))
        #expect(failure { try place.clickHouse(at: store.location) }.contains("cannot be reached"))
        try server.start()
        let again = try Ingestion(into: store, at: 0).addReports([files[1]])
        #expect(again.read == 5 && again.duplicates == 4)
    }

    @Test func symbolsThatComeBackDamagedAreRefused() throws {
        let place = try Place(shards)
        let store = try place.clickHouse()
        _ = try store.addSymbolFile(id: BuildID(high: 1, low: 1), name: "A", detail: 1, at: 0) {
            try Data(count: 9_000_000).write(to: URL(fileURLWithPath: $0))
        }
        let file = try #require(store.symbolFiles().first)
        try store.fetch(file)
        #expect(FileManager.default.contents(atPath: file.path) == Data(count: 9_000_000))
        try FileManager.default.removeItem(atPath: file.path)
        try store.cluster.run("TRUNCATE TABLE \(store.cluster.table("symbol_pieces"))")
        #expect(failure { try store.fetch(file) }.contains("damaged copy of the symbols"))
        #expect(try FileManager.default.contentsOfDirectory(atPath: place.scratch["cache"]).isEmpty)
    }

    private func reports(in text: [UInt8]) throws -> [Report] { ReportReader().reports(inOriginal: text) }
}
