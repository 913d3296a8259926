import AnswerSupport
import Foundation
import HangarAnswers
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
        try store.cluster.rows(Select(integers: ["count()"], from: source)).map { $0.count(0) }
    }

    private func failure(_ body: () throws -> Any) -> String {
        do { _ = try body() } catch let error as StoreError { return "\(error)" } catch {}
        return ""
    }

    @Test func theEnginesAreTheOldAndTheCurrentAndOnlyTheCurrentSyncs() throws {
        let found = try Engine.servers.map { engine in
            let store = try Place(engine).clickHouse()
            let source = "system.tables WHERE database = '\(store.cluster.address.database)' AND name = 'payloads'"
            return try store.cluster.rows(Select(strings: ["version()", "create_table_query"], from: source))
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
        let changed = Select(
            strings: ["name", "value"], from: "system.settings WHERE name = 'async_insert' AND changed")
        #expect(try place.clickHouse().cluster.rows(changed).map { $0.text(1) } == ["0"])
    }

    @Test(arguments: Engine.servers) func copiesThatSlipPastTheLookUpAreCountedOnce(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<60) + [Payloads.hang(), undated])
        let store = try place.clickHouse()
        let tables = ["metric_facts", "event_facts"].map(store.cluster.table)
        for table in tables { try store.cluster.run("SYSTEM STOP MERGES \(table)") }
        defer { for table in tables { try? store.cluster.run("SYSTEM START MERGES \(table)") } }
        // As a writer does that looked before the first had written.
        try store.forEachOriginal(damaged: failOnDamage) { originals in
            try store.write(Rereader().payloads(in: originals, key: store.installKey()), generation: 0, at: Place.now)
        }
        #expect(try tables.map { try counts($0, in: store).reduce(0, +) } == [120, 4])
        #expect(try counts("\(tables[0]) FINAL", in: store).allSatisfy { $0 > 10 })
        #expect(try report(place.stored) == report(place.files))
        #expect(try shown(place.stored) == shown(place.files))
        #expect(
            try ask(.comparison, "base=1.0&candidate=1.1", of: place.stored)
                == ask(.comparison, "base=1.0&candidate=1.1", of: place.files))
    }

    @Test(arguments: Engine.servers) func aWriteThatIsCutOffIsCompletedByItsRetry(engine: Engine) throws {
        let place = try Place(engine)
        let store = try place.clickHouse()
        let (table, away, home) = (store.cluster.table("dictionary"), store.cluster.table("away"), ClickHouseStore.home)
        try store.cluster.run("RENAME TABLE \(table) TO \(away)", on: home)
        #expect(throws: Ingestion.Interruption.self) { try place.ingest("a", days(0..<30)) }
        try store.cluster.run("RENAME TABLE \(away) TO \(table)", on: home)
        #expect(try place.ingest("a", days(0..<30)).read == 30)
        #expect(try report(Query(store: store)) == report(place.files))
        #expect(try store.reread() == 30)
        #expect(try report(Query(store: store)) == report(Query(paths: [place.scratch["in"]])))
    }

    @Test(arguments: Engine.servers) func whatArrivesDuringARereadIsKept(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<1))
        let rereader = Rereader(progress: { _ in #expect(throws: Never.self) { try place.ingest("b", days(1..<9)) } })
        #expect(try place.open().reread(with: rereader) == 9)
    }

    @Test(arguments: Engine.servers) func aNewerFormatIsRefusedUntouched(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<3))
        let store = try place.clickHouse()
        let marks = store.cluster.table("hangar")
        try store.cluster.run("INSERT INTO \(marks) SELECT version + 1, shard, shards, generation FROM \(marks)")
        let attempts: [() throws -> Any] = [
            { try place.open() }, { try store.prune(before: .max, isDryRun: false) }, { try store.reread() },
            { try store.add([], at: 0) }, { try report(Query(store: store)) },
        ]
        for attempt in attempts { #expect(failure(attempt).contains("newer Hangar")) }
        #expect(try counts(store.cluster.table("payloads"), in: store).reduce(0, +) == 3)
        #expect(try counts(marks, in: store).allSatisfy { $0 == 2 })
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
        #expect(refusal.contains("did not accept the user and password"))
        #expect(!refusal.contains(/secret|tester/))
    }

    @Test func anOpenStoreFailsWhileTheServerIsDownAndThenRecovers() throws {
        let server = try ClickHouseServer()
        let place = try Place(.sqlite)
        let store = try place.clickHouse(at: "http://\(server.host)/fleet")
        let files = try [0..<4, 0..<9].map { try place.scratch.write("\($0.count)", days($0).joined()) }
        _ = try Ingestion(into: store, at: 0).addReports([files[0]])
        server.stop()
        #expect(failure { try store.add([], at: 0) }.contains("cannot be reached: \(server.host)"))
        #expect(failure { try place.clickHouse(at: store.location) }.contains("cannot be reached"))
        try server.start()
        let again = try Ingestion(into: store, at: 0).addReports([files[1]])
        #expect(again.read == 5)
        #expect(again.duplicates == 4)
    }

    /// The server is this test's own, since its counters are for all queries.
    @Test func oneDaysQuestionReadsOnePartition() throws {
        let server = try ClickHouseServer()
        let place = try Place(Engine(hosts: server.host))
        try place.ingest("a", days(0..<90))
        let store = try place.clickHouse()
        let counter = Select(integers: ["sum(value)"], from: "system.events WHERE event = 'SelectedParts'")
        let parts = try ["", "since=2026-10-03&until=2026-10-03"].map { items in
            try store.readFacts { facts in
                _ = try facts.census()
                let before = try store.cluster.rows(counter)[0].count(0)
                _ = try facts.aggregate(Parameters(items).filter(), groupBy: MetricQuery(.report, by: [.release]))
                return try store.cluster.rows(counter)[0].count(0) - before
            }
        }
        #expect(parts == [9, 1])
        server.stop()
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
        #expect(failure { try store.fetch(file) }.contains("its copy of the symbols for A"))
        #expect(try FileManager.default.contentsOfDirectory(atPath: place.scratch["cache"]).isEmpty)
    }

}
