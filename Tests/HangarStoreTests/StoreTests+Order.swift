import Foundation
import HangarFiles
import HangarFleet
import HangarPipeline
import TestSupport
import Testing

extension StoreTests {
    /// Reports that have several copies, some richer than others, among reports that have one.
    private static func files(in scratch: Scratch) throws -> [String] {
        let folders = ["two-copies", "ongoing-and-finished", "retried", "alone-and-in-payload", "os27-one-day"]
        let copies = FileListing(folders.map { "\(repository)/Tests/Fixtures/cases/count/\($0)" }).files.map(\.path)
        let frames = [SystemReports.Frame("Shop", 100, "Feed.load()")] + SystemReports.mainLoop
        let texts =
            days(0..<6) + days(3..<9) + [Payloads.hang(), Payloads.hang(), Payloads.hang(seconds: 3), undated]
            + [
                SystemReports.json([frames]), SystemReports.text(crashed: frames),
                SystemReports.text(crashed: SystemReports.mainLoop),
            ]
        return try copies + texts.enumerated().map { try scratch.write("in/\($0)", $1) }
    }

    @Test(arguments: Engine.all) func theSameFilesGiveTheSameAnswerInAnyOrder(engine: Engine) throws {
        var random = SeededRandom(seed: 12)
        let scratch = try Scratch()
        var files = try Self.files(in: scratch)
        let expected = try report(Query(paths: files))
        #expect(expected.contains("CatalogStore.load(from:)"))
        for _ in 0..<(engine.hosts == nil ? 12 : 2) {
            files.shuffle(using: &random)
            #expect(try report(Query(paths: files)) == expected)

            let store = try Place(engine)
            var rest = files[...]
            while !rest.isEmpty {
                let batch = rest.prefix(Int.random(in: 1...6, using: &random))
                _ = try Ingestion(into: store.open(), at: Place.now).addReports(Array(batch))
                rest = rest.dropFirst(batch.count)
            }
            #expect(try report(Query(store: store.open())) == expected)
            try store.open().reread()
            #expect(try report(Query(store: store.open())) == expected)
        }
    }
}
