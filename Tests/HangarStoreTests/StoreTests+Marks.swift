import AnswerSupport
import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarPipeline
import HangarStore
import TestSupport
import Testing

extension StoreTests {
    @Test(arguments: Engine.all) func marksAndCommitsSurviveAllCareOfTheStore(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest(
            "a", days(0..<5) + [Payloads.hang(), #"{"install":"one","payload":\#(Payloads.hang(seconds: 3))}"#])
        let id = try #require(
            place.stored.answer(ReportRequest(Parameters(""), extent: .brief)).summary.causes.first?.id)
        for state in ["ignored", "fixed&in=2.0&note=Why"] {
            _ = try place.stored.keep(MarkRequest(Parameters("id=\(id)&state=\(state)"), extent: .brief))
        }
        try place.open().keep(#require(BuildCommit("abcdef0", builds: [], release: "2.0")))
        func kept(in store: any Store) throws -> [Setting] {
            try store.settings(named: .mark) + store.settings(named: .commit)
        }
        let before = try kept(in: place.open())
        #expect(before.count == 3)

        let store = try place.open()
        _ = try store.reread()
        _ = try store.forget(installs: store.numbers(of: #require(Install(id: "one"))))
        _ = try store.prune(before: .max / 2, isDryRun: false)
        #expect(try kept(in: place.open()) == before)

        _ = try Backup(of: store, to: place.scratch["copy"], with: Rereader())
        let copy = try SQLiteStore(folder: place.scratch["copy"], .existing, upgrade: nil)
        let other = try Place(engine)
        for _ in 0..<2 { _ = try Migration(from: copy, to: other.open(), with: Rereader()) }
        #expect(try kept(in: other.open()) == before)
        let standing = try other.stored.answer(MarksRequest(Parameters(""), extent: .brief)).standings.first
        #expect(standing?.mark.note == "Why")
    }
}
