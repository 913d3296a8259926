import Foundation
import HangarFleet
import HangarModel
import HangarPipeline
import TestSupport
import Testing

@testable import HangarStore

@Suite struct FormatTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        let file = try scratch.write("a.json", Payloads.hang() + Payloads.day(foreground: 60, hangs: [(250, 259, 1)]))
        _ = try Ingestion(into: SQLiteStore(folder: scratch["store"], creates: true), at: 0).addReports([file])
    }

    private func open(_ scripts: [String] = []) throws -> SQLiteStore {
        let schema = Schema(steps: Schema.current.steps + scripts.map { Schema.Step(sql: $0) })
        return try SQLiteStore(folder: scratch["store"], creates: false, upgrade: .rereading(), schema: schema)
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

    @Test func aMigrationKeepsTheReportsAndOlderProgramsAreThenRefusedUntouched() throws {
        #expect(
            try open(["ALTER TABLE reports ADD COLUMN extra"]).inputs(matching: Filter()).read == 2)
        let before = try files
        #expect { try SQLiteStore(folder: scratch["store"], creates: true) } throws: {
            "\($0)".contains("newer Hangar")
        }
        #expect(try files == before)
    }

    @Test func aMigrationThatFailsIsUndone() throws {
        #expect(throws: StoreError.self) { try open(["DELETE FROM reports; SELECT nonsense"]) }
        #expect(try open().inputs(matching: Filter()).read == 2)
    }

    @Test func anOpenStoreStopsWritingOnceANewerProgramHasMigratedIt() throws {
        let older = try open()
        _ = try open(["SELECT 1"])
        #expect(throws: StoreError.self) { try older.prune(before: .max, isTrial: false) }
    }

    @Test func otherFilesAreNotTakenForAStore() throws {
        try scratch.write("junk/hangar.sqlite", String(repeating: "not a database ", count: 100))
        #expect { try SQLiteStore(folder: scratch["junk"], creates: true) } throws: { "\($0)".contains("is damaged") }
        try Database(path: scratch.write("other/hangar.sqlite", ""), creates: true, location: "").script(
            "CREATE TABLE mine (a)")
        #expect { try SQLiteStore(folder: scratch["other"], creates: true) } throws: {
            "\($0)".contains("not Hangar's")
        }
    }

    @Test func damagedRowsAreAnErrorThatARereadMends() throws {
        let store = try open()
        var random = SeededRandom(seed: 5)
        var errors = 0
        for round in 0..<300 {
            let table = round % 2 == 0 ? "events" : "metrics"
            var body: [UInt8] = []
            try store.database.run("SELECT body FROM \(table)") { body = Array($0.blob(0)) }
            var broken = body
            broken[Int.random(in: body.indices, using: &random)] = UInt8.random(in: 0...255, using: &random)
            try store.database.run("UPDATE \(table) SET body = ?", .blob(broken))
            do { _ = try Query(store: store).run().fold.summary } catch is StoreError { errors += 1 }
            try store.database.run("UPDATE \(table) SET body = ?", .blob(body))
        }
        #expect(errors > 100)
        try store.database.script("UPDATE events SET body = x'ff'")
        #expect(
            try Ingestion(into: store, at: 0).reread() == 2 && Query(store: store).run().fold.summary.causes.count == 1)
    }

    @Test func everyCaseHasACodeAndNoneMoves() {
        func check<Case: StoredCase & CaseIterable & Hashable>(_ type: Case.Type, first count: Int) -> UInt32 {
            #expect(Set(Case.stored) == Set(Case.allCases) && Case.stored.count == Case.allCases.count)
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

    @Test func numbersAndLargeTotalsComeBackExactly() throws {
        var random = SeededRandom(seed: 9)
        let numbers =
            [0, 0.2645, 0.26, 1e-300, 0x1p53, 0x1p64, 1234.567]
            + (0..<40_000).map { _ in Double.random(in: 0...1e4, using: &random) }
        var totals = MetricTotals()
        for number in numbers { totals.distributions[.cpuTime, default: Distribution()].add(number) }
        let bytes = Packer.pack {
            $0.list(numbers) { $0.number($1) }
            $0.totals(totals)
        }
        let (read, kept) = try bytes.withUnsafeBytes {
            try Unpacker.unpack($0) { ($0.list { $0.number() }, $0.totals()) }
        }
        #expect(
            read == numbers
                && "\(kept.distributions.mapValues(\.contents))" == "\(totals.distributions.mapValues(\.contents))")
    }
}
