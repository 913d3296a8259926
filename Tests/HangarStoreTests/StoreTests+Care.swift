import AnswerSupport
import Foundation
import HangarFleet
import HangarModel
import HangarPipeline
import TestSupport
import Testing

@testable import HangarStore

extension StoreTests {
    private func sent(by install: String, _ payload: String, screen: String = "Cart") -> String {
        #"{"install":"\#(install)","labels":{"screen":"\#(screen)"},"payload":\#(payload)}"#
    }

    private func originals(in store: any Store) throws -> [String] {
        var texts: [String] = []
        try store.forEachOriginal(damaged: failOnDamage) { batch in
            texts += batch.map {
                String(decoding: $0.compressedText.withUnsafeBytes(Compressor.expand) ?? [], as: UTF8.self)
            }
        }
        return texts.sorted()
    }

    @Test(arguments: Engine.all) func eachPayloadOfAGrowingArrayIsStoredAloneAndOnce(engine: Engine) throws {
        let place = try Place(engine)
        let hangs = [Payloads.hang(date: "2026-01-01 00:00:00"), Payloads.hang(seconds: 3), Payloads.hang(seconds: 4)]
        for count in 1...3 { try place.ingest("\(count)", ["[\(hangs.prefix(count).joined(separator: ","))]"]) }
        let store = try place.open()
        #expect(try originals(in: store) == hangs.sorted())
        _ = try store.prune(before: 1_780_000_000, isDryRun: false)
        #expect(try originals(in: store) == hangs.dropFirst().sorted())
    }

    @Test(arguments: Engine.all) func anOriginalKeepsItsTextButNotTheInstallsID(engine: Engine) throws {
        let place = try Place(engine)
        let spaced = Payloads.hang().replacing(",", with: " , ").replacing("iPhone15 , 2", with: "iPhone15,2")
        try place.ingest("a", [spaced])
        try place.ingest("b", [sent(by: "a-private-id", Payloads.hang(seconds: 3))])
        #expect(try originals(in: place.open()) == [spaced, Payloads.hang(seconds: 3)].sorted())
        try place.open().reread()
        #expect(try shown(place.stored, "install=a-private-id").contains(#""screen": "Cart""#))
    }

    @Test func oneInstallHasAnotherNumberInEachStore() throws {
        let install = try #require(Install(id: "a"))
        let places = try [Place(.sqlite), Place(.sqlite)]
        #expect(try places[0].open().numbers(of: install) != places[1].open().numbers(of: install))
    }

    @Test(arguments: Engine.all) func aForgottenInstallIsGoneFromEveryAnswerForGood(engine: Engine) throws {
        let place = try Place(engine)
        let theirs = [Payloads.hang(seconds: 9, binary: "OnlyTheirs"), days(30..<31)[0]].map {
            sent(by: "gone", $0, screen: "TheirScreen")
        }
        try place.ingest("others", (days(0..<30) + [Payloads.hang()]).map { sent(by: "kept", $0) })
        let expected = try report(place.files, "by=label:screen")
        try place.ingest("theirs", theirs)
        let store = try place.open()
        try store.settle()
        #expect(try store.forget(installs: store.numbers(of: #require(Install(id: "gone")))) == 2)
        #expect(try report(place.stored, "by=label:screen") == expected)
        #expect(try store.reread() == 31)
        #expect(try report(place.stored, "by=label:screen") == expected)
    }

    @Test func nothingOfAForgottenInstallIsLeftInTheFiles() throws {
        let place = try Place(.sqlite)
        try place.ingest("others", days(0..<300).map { sent(by: "kept", $0) })
        try place.ingest("TheirFile", [sent(by: "gone", Payloads.hang(binary: "TheirBinary"), screen: "TheirScreen")])
        // A collector has the store open meanwhile.
        let collector = try place.open()
        try collector.settle()
        var traces = ["TheirFile", "TheirBinary", "TheirScreen"].map { Data($0.utf8) }
        try collector.forEachOriginal(damaged: failOnDamage) { batch in
            traces += batch.filter { $0.path.hasSuffix("TheirFile") }.map { Data($0.compressedText.suffix(24)) }
        }
        func tracesFound() throws -> Int {
            let contents = try FileManager.default.subpathsOfDirectory(atPath: place.location).compactMap {
                FileManager.default.contents(atPath: "\(place.location)/\($0)")
            }
            return traces.count { trace in contents.contains { $0.range(of: trace) != nil } }
        }
        #expect(try tracesFound() == 4)
        let store = try place.open()
        #expect(try store.forget(installs: store.numbers(of: #require(Install(id: "gone")))) == 1)
        #expect(try tracesFound() == 0)
        _ = try Ingestion(into: collector, at: now).addReports([place.scratch.write("later", undated)])
        #expect(try place.open().payloads == 301)
    }

    @Test(arguments: Engine.all) func aBackupOpensWithAllThatTheStoreHad(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest("a", days(0..<20) + [sent(by: "one", Payloads.hang())])
        let store = try place.open()
        let tokens = try store.keep(CollectorTokens.random())
        _ = try store.addSymbolFile(id: BuildID(high: 1, low: 2), name: "A", detail: 7, at: 9) {
            try Data(count: 100).write(to: URL(fileURLWithPath: $0))
        }
        let backup = try Backup(of: store, to: place.scratch["copy"], with: Rereader())
        #expect((backup.payloads, backup.symbolFiles) == (21, 1))
        let open = { try SQLiteStore(folder: place.scratch["copy"], .existing, upgrade: nil) }
        #expect(try StoreCheck(at: "copy", open: open).faults == [])
        #expect(try report(Query(store: open())) == report(place.files))
        #expect(try shown(Query(store: open()), "install=one") == shown(place.files))
        #expect(try open().collectorTokens() == tokens)
        #expect(throws: Backup.FolderNotEmpty.self) {
            try Backup(of: store, to: place.scratch["copy"], with: Rereader())
        }
    }

    @Test func pruningGivesTheRoomBack() throws {
        let place = try Place(.sqlite)
        try place.ingest("a", days(0..<3000))
        let size = { StoreFolder.size(of: "\(place.location)/hangar.sqlite") ?? 0 }
        let before = size()
        #expect(try place.open().prune(before: 1_791_504_000, isDryRun: false).kept == 333)
        #expect(size() < before / 3)
    }
}
