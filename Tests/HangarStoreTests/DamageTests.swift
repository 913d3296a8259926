import Foundation
import HangarFleet
import HangarModel
import HangarPipeline
import HangarSymbols
import TestSupport
import Testing

@testable import HangarStore

@Suite struct DamageTests {
    private let place: Place
    private let expected: String
    private var database: URL { URL(fileURLWithPath: "\(place.location)/hangar.sqlite") }

    init() throws {
        place = try Place(.sqlite)
        var fleet = RandomFleet(seed: 7)
        try place.ingest("a", fleet.lines(120))
        try place.open().settle()
        expected = try report(place.stored, "by=device")
    }

    private func check() throws -> StoreCheck { try StoreCheck(at: "store", open: place.open) }

    private func repair() throws -> StoreCheck {
        var check = try check()
        try check.repair(SQLiteStore(folder: place.location, .salvaging, upgrade: nil), with: Rereader())
        return check
    }

    @Test func aFlippedBitIsFoundOrHarmlessAndARepairLosesNothing() throws {
        let whole = try Data(contentsOf: database)
        var random = SeededRandom(seed: 1)
        var found = 0
        for round in 0..<40 {
            var bytes = whole
            // The header is small, and would hardly ever be hit by chance.
            let offset = Int.random(in: 0..<(round < 8 ? 100 : whole.count), using: &random)
            bytes[offset] ^= 1 << Int.random(in: 0..<8, using: &random)
            try bytes.write(to: database)
            do {
                #expect(try report(place.stored, "by=device") == expected, "at \(offset)")
            } catch let error as StoreError {
                #expect(error.cause == .damage, "at \(offset): \(error)")
            }
            guard try !check().faults.isEmpty else { continue }
            found += 1
            guard found <= 16 else { continue }
            #expect(try repair().lost == [], "at \(offset)")
            #expect(try report(place.stored, "by=device") == expected, "at \(offset)")
        }
        #expect(found >= 35)
    }

    @Test func aDamagedOriginalIsNamedAndTheOthersAreKept() throws {
        let store = try #require(place.open() as? SQLiteStore)
        let count = try store.payloads
        try store.database.script(
            "UPDATE originals SET record = CAST(substr(record, 1, length(record) - 1) || 'x' AS BLOB) WHERE id = (SELECT min(id) FROM originals)"
        )
        #expect(try check().faults == ["Cannot be read: a payload from \(place.scratch["in/a"])"])

        let rereader = Rereader()
        let target = try Place(.sqlite)
        #expect(try Migration(from: store, to: target.open(), with: rereader).copied == count - 1)
        #expect(rereader.damaged.count == 1)
        #expect(try repair().lost.count == 1)
        #expect(try check().faults == [])
        #expect(try Ingestion(into: place.open(), at: 0).addReports([place.scratch["in"]]).read == 1)
    }

    @Test func aWipedPageCostsOnlyThePayloadsOnIt() throws {
        let count = try place.open().payloads
        var bytes = try Data(contentsOf: database)
        var record = Data()
        try Database(path: database.path, creates: false, location: "").run(
            "SELECT record FROM originals LIMIT 1 OFFSET 60"
        ) {
            record = Data($0.blob(0).prefix(16))
        }
        let page = try #require(bytes.range(of: record)).lowerBound / 8192 * 8192
        bytes.resetBytes(in: page..<page + 8192)
        try bytes.write(to: database)
        #expect(try !repair().lost.isEmpty)
        #expect(try (count / 2..<count).contains(place.open().payloads))
        #expect(FileManager.default.fileExists(atPath: database.path + "-damaged"))
    }

    @Test func aTableWhoseDefinitionIsGarbledCostsOnlyThatTable() throws {
        var bytes = try Data(contentsOf: database)
        let definition = try #require(bytes.range(of: Data("CREATE TABLE rollups".utf8)))
        bytes.resetBytes(in: definition.dropFirst(8))
        try bytes.write(to: database)
        #expect(try repair().lost == [])
        #expect(try report(place.stored, "by=device") == expected)
    }

    @Test func forgettingInADamagedStoreRemovesNothing() throws {
        var bytes = try Data(contentsOf: database)
        bytes[try #require(bytes.range(of: Data("/in/a".utf8), options: .backwards)).lowerBound] ^= 1
        try bytes.write(to: database)
        let store = try place.open()
        let installs = try (1...30).flatMap { try store.numbers(of: #require(Install(id: "install-\($0)"))) }
        #expect(#expect(throws: StoreError.self) { try store.forget(installs: installs) }?.cause == .damage)
        #expect(try Data(contentsOf: database) == bytes)
    }

    @Test func factsThatTheOriginalsDoNotGiveAreFoundAndRebuilt() throws {
        try Database(path: database.path, creates: false, location: "").script(
            "DELETE FROM metric_facts WHERE id IN (SELECT max(id) FROM metric_facts WHERE part = 0)")
        #expect(try check().faults.first?.hasPrefix("Its facts have") == true)
        #expect(try repair().lost == [])
        #expect(try report(place.stored, "by=device") == expected)
    }

    @Test func aChangedSymbolFileNamesNothing() throws {
        let store = try place.open()
        _ = try Ingestion(into: store, at: 0).addSymbols(
            SymbolIndex(paths: ["\(repository)/Tests/Fixtures/TwoReleases/dSYMs"]))
        let file = try URL(fileURLWithPath: #require(store.symbolFiles().first).path)
        var bytes = try Data(contentsOf: file)
        bytes[bytes.count / 2] ^= 1
        try bytes.write(to: file)
        #expect(throws: StoreError.self) { try report(place.stored) }
        #expect(try repair().lost.first?.hasPrefix("The symbols for Shop") == true)
        #expect(try check().faults == [])
    }
}
