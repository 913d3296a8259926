import AnswerSupport
import Foundation
import HangarPipeline
import HangarRender
import HangarStore
import TestSupport
import Testing

extension StoreTests {
    @Test(arguments: Engine.all) func otherReportersFilesGiveTheSameFromAStore(engine: Engine) throws {
        let place = try Place(engine)
        try place.scratch.shell("cp -R '\(repository)/Tests/Fixtures/cases/reporters' in")
        let store = try place.open()
        _ = try Ingestion(into: store, at: Place.now).addReports([place.scratch["in"]])
        let expected = try place.files.report().json.text()
        #expect(expected.contains("sec/hr"))
        #expect(try place.stored.report().json.text() == expected)
        try store.settle()
        #expect(try place.stored.report().json.text() == expected)
        _ = try store.reread()
        #expect(try place.stored.report().json.text() == expected)
    }
}
