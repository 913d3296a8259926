import AnswerSupport
import Foundation
import HangarAnalysis
import HangarFleet
import HangarModel
import HangarPipeline
import HangarSymbols
import TestSupport
import Testing

@testable import HangarStore

@Suite struct FormatTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        let file = try scratch.write("a.json", Payloads.hang() + Payloads.day(foreground: 60, hangs: [(250, 259, 1)]))
        _ = try Ingestion(into: open(), at: 0).addReports([file])
    }

    private func open(_ name: String = "store") throws -> SQLiteStore {
        try SQLiteStore(folder: scratch[name], .creating, upgrade: Rereader())
    }

    private var files: [String: Data] {
        get throws {
            let names = try FileManager.default.contentsOfDirectory(atPath: scratch["store"])
            return Dictionary(
                uniqueKeysWithValues: try names.map {
                    ($0, try Data(contentsOf: URL(fileURLWithPath: scratch["store/\($0)"])))
                })
        }
    }

    private func markAsNewer() throws {
        let store = try open()
        try store.change { try store.database.script("PRAGMA user_version = \(Schema.version + 1)") }
    }

    @Test func alertTurnsGoAfterADayAndSentAlertsStay() throws {
        let store = try open()
        let ranks: [Int64] = [1, 3, 26].map { hours in hours * 3_600_000_000_000 }
        for rank in ranks {
            try store.keep(Setting(rank: rank, value: [1]), named: .alertTurn)
            try store.keep(Setting(rank: rank, value: [1]), named: .sentAlert)
        }
        #expect(try store.settings(named: .alertTurn).map(\.rank) == Array(ranks.dropFirst()))
        #expect(try store.settings(named: .sentAlert).map(\.rank) == ranks)
    }

    @Test func aNewerFormatIsRefusedUntouched() throws {
        try markAsNewer()
        let before = try files
        #expect { try open() } throws: { "\($0)".contains("newer Hangar") }
        #expect(try files == before)
    }

    @Test func anOpenStoreStopsWritingOnceANewerProgramHasUpgradedIt() throws {
        let older = try open()
        try markAsNewer()
        #expect(throws: StoreError.self) { try older.prune(before: .max, isDryRun: false) }
    }

    @Test func otherFilesAreNotTakenForAStore() throws {
        try scratch.write("junk/hangar.sqlite", String(repeating: "not a database ", count: 100))
        #expect { try open("junk") } throws: { "\($0)".contains("is damaged") }
        try scratch.shell(
            #"mkdir other; python3 -c 'import sqlite3; sqlite3.connect("other/hangar.sqlite").execute("CREATE TABLE mine (a)")'"#
        )
        #expect { try open("other") } throws: {
            "\($0)".contains("not Hangar's")
        }
    }

    @Test func damagedRowsAreAnErrorThatARereadMends() throws {
        let store = try open()
        var random = SeededRandom(seed: 5)
        var errors = 0
        for round in 0..<300 {
            let table = round % 2 == 0 ? "event_stacks" : "metric_facts"
            var body: [UInt8] = []
            try store.database.run("SELECT body FROM \(table)") { body = Array($0.blob(0)) }
            var broken = body
            broken[Int.random(in: body.indices, using: &random)] = UInt8.random(in: 0...255, using: &random)
            try store.database.run("UPDATE \(table) SET body = ?", .blob(broken))
            do { _ = try report(Query(store: store)) } catch is StoreError { errors += 1 }
            try store.database.run("UPDATE \(table) SET body = ?", .blob(body))
        }
        #expect(errors > 100)
        try store.database.script("UPDATE event_stacks SET body = x'ff'")
        #expect(try store.reread() == 2)
        #expect(try Query(store: store).report().summary.causes.count == 1)
    }

    @Test func everyCaseHasACodeAndNoneMoves() {
        func check<Case: StoredCase & CaseIterable & Hashable>(_ type: Case.Type, first count: Int) -> UInt32 {
            #expect(Set(Case.stored) == Set(Case.allCases))
            #expect(Case.stored.count == Case.allCases.count)
            return Case.stored.prefix(count).map { "\($0)" }.joined(separator: ",").utf8.reduce(0) {
                $0 &* 31 &+ UInt32($1)
            }
        }
        let sums = [
            check(Source.self, first: 4), check(Kind.self, first: 9), check(Visibility.self, first: 2),
            check(ExitReason.self, first: 19), check(Metric.self, first: 39),
        ]
        #expect(check(ThreadState.self, first: 7) == 1_371_630_493)
        #expect(sums == [3_644_476_515, 993_652_409, 1_961_970_999, 4_203_271_339, 818_597_803])
    }

    @Test func theDictionaryNeverChanges() {
        #expect(Compressor.dictionary.reduce(UInt32(0)) { $0 &* 31 &+ UInt32($1) } == 4_008_364_460)
    }

    /// A store trusts the blame that it has kept for as long as the revision is the same.
    @Test func aChangeToBlameComesWithANewRevision() throws {
        let place = try Place(.sqlite)
        let store = try #require(place.open() as? SQLiteStore)
        let ingestion = Ingestion(into: store, at: 0)
        _ = try ingestion.addSymbols(SymbolIndex(paths: ["\(repository)/Tests/Fixtures/TwoReleases/dSYMs"]))
        let cases = ["blame", "explain"].map { "\(repository)/Tests/Fixtures/cases/\($0)" }
        _ = try ingestion.addReports(cases + ["\(repository)/Tests/Fixtures/1/fleet/reports/diagnostics.jsonl.gz"])
        try store.settle()
        var blames = ""
        try store.database.run("SELECT hex(blames) || hex(weights) FROM event_facts ORDER BY 1") {
            blames += $0.text(0)
        }
        #expect([UInt64(BlameTable.revision), blames.stableHash] == [3, 3_988_083_011_675_622_321])
    }

    @Test func numbersComeBackExactly() throws {
        var random = SeededRandom(seed: 9)
        let numbers =
            [0, 0.2645, 0.26, 1e-300, 0x1p53, 0x1p64, 1234.567]
            + (0..<1000).map { _ in Double.random(in: 0...1e4, using: &random) }
        let bytes = Packer.pack { $0.list(numbers) { $0.number($1) } }
        #expect(try bytes.withUnsafeBytes { try Unpacker.unpack($0) { $0.list { $0.number() } } } == numbers)
    }
}
