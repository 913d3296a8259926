import Foundation
import HangarFleet
import HangarModel
import HangarPipeline
import HangarStore
import TestSupport
import Testing

extension StoreTests {
    private var namingReport: String { SystemReports.text(crashed: SystemReports.mainLoop) }

    private func systemNames(_ store: any Store) throws -> [String] {
        try store.namedLibraries().map { "\($0) \($1) \(try store.namedRanges(in: $0))" }.sorted()
    }

    @Test(arguments: Engine.all) func systemNamesOutlastTheReportsThatBroughtThem(engine: Engine) throws {
        let place = try Place(engine)
        let reference = try Place(.sqlite)
        for each in [place, reference] { try each.ingest("a.crash", [namingReport]) }
        let store = try place.open()
        let names = try systemNames(reference.open())
        #expect(!names.isEmpty)
        #expect(try systemNames(store) == names)
        #expect(try store.reread() == 1)
        #expect(try systemNames(store) == names)
        #expect(try store.prune(before: .max, isDryRun: false) == (1, 0))
        #expect(try systemNames(store) == names)
        #expect(try store.reread() == 0)
        #expect(try systemNames(store) == names)
    }

    @Test(arguments: Engine.all, Engine.all) func aMigrationCarriesEverything(from: Engine, to: Engine) throws {
        let origin = try Place(from)
        let destination = try Place(to)
        let source = try origin.open()
        let target = try destination.open()
        let pair = "[\(Payloads.hang(seconds: 1, date: "2026-01-01 00:00:00")),\(Payloads.hang(seconds: 2))]"
        try origin.ingest(
            "a", days(0..<20) + [pair, undated] + (3...9).map { Payloads.hang(seconds: $0) }, at: now - 50)
        _ = try source.prune(before: 1_780_000_000, isDryRun: false)
        try source.learn([NamedRange(offsets: 4...9, function: "f")], in: BuildID(high: 3, low: 4), named: "libc")
        var random = SeededRandom(seed: 2)
        let symbols = Data((0..<40_000).map { _ in UInt8.random(in: 0...255, using: &random) })
        _ = try source.addSymbolFile(id: BuildID(high: 1, low: 2), name: "A", detail: 7, at: 99) {
            try symbols.write(to: URL(fileURLWithPath: $0))
        }

        let first = try Migration(from: source, to: target, with: Rereader())
        let second = try Migration(from: source, to: target, with: Rereader())
        #expect((first.copied, first.present, first.symbolFiles) == (29, 0, 1))
        #expect((second.copied, second.present, second.symbolFiles) == (0, 29, 0))
        #expect(try target.reread() == 29)
        #expect(try report(Query(store: target)) == report(Query(store: source)))
        #expect(try shown(Query(store: target)) == shown(Query(store: source)))
        _ = try Migration(from: source, to: target, with: Rereader())
        #expect(try systemNames(target) == systemNames(source))

        let file = try #require(target.symbolFiles().first)
        try target.fetch(file)
        #expect(FileManager.default.contents(atPath: file.path) == symbols)
        #expect((file.detail, file.added) == (7, 99))
        // Only the undated payload is that new, and only by the date on which it was first stored.
        #expect(try [now - 50, now - 49].map { try target.prune(before: $0, isDryRun: true).kept } == [1, 0])
    }
}
