import Foundation
import HangarLifecycle
import TestSupport
import Testing

@testable import HangarKit

@Suite(.timeLimit(.minutes(2))) struct RestorableStateTests {
    let scratch: Scratch
    let lifecycle = Lifecycle()
    let errors = Inbox<any Error>()
    var file: URL { URL(filePath: scratch["state/draft.json"]) }

    init() throws { scratch = try Scratch() }

    func open(version: Int = 2, migrate: ((Int, any Decoder) throws -> String)? = nil) throws -> RestorableState<String>
    {
        try RestorableState(
            file: file, version: version, initial: "", migrate: migrate, lifecycle: lifecycle, onError: errors.add)
    }

    @Test func isSavedOnGoingToTheBackground() throws {
        let draft = try open()
        draft.value = "Dear"
        #expect(try open().value == "")
        lifecycle.isInBackground = true
        #expect(try open().value == "Dear")
        #expect(draft.setAside == nil)
        #expect(errors.all.isEmpty)
    }

    @Test(arguments: [
        "", #"{"version":2,"sta"#, #"{"version":2,"state":5}"#, #"{"version":3,"state":"x"}"#,
        #"{"version":1,"state":"x"}"#,
    ])
    func anUnreadableFileIsSetAside(text: String) throws {
        try scratch.write("state/draft.json", text)
        let draft = try open()
        #expect(draft.value == "")
        draft.value = "new"
        try draft.save()
        #expect(try Data(contentsOf: #require(draft.setAside).file) == Data(text.utf8))
        #expect(try open().value == "new")
    }

    @Test func anOlderVersionIsMigrated() throws {
        try scratch.write("state/draft.json", #"{"version":1,"state":["Dear","you"]}"#)
        #expect(try open { try "\($0): " + [String](from: $1).joined(separator: " ") }.value == "1: Dear you")
    }

    @Test func troubleWithTheFileIsReportedAndASaveIsTriedAgain() throws {
        let draft = try open()
        draft.value = "Dear"
        try scratch.write("state/draft.json/in the way", "")
        #expect(throws: (any Error).self) { try open() }
        lifecycle.isInBackground = true
        #expect(errors.all.count == 1)
        try FileManager.default.removeItem(at: file)
        try draft.save()
        #expect(try open().value == "Dear")
    }

    /// What a reader finds at any moment is what a kill at that moment would leave.
    @Test func theFileIsWholeAtEveryMomentOfASave() async throws {
        let draft = try open()
        let isDone = Locked(false)
        let texts = ["a", "b"].map { String(repeating: $0, count: 200_000) }
        draft.value = texts[0]
        try draft.save()
        Thread.detachNewThread {
            for round in 1...20 {
                draft.value = texts[round % 2]
                do { try draft.save() } catch { errors.add(error) }
            }
            isDone.with { $0 = true }
        }
        var sizes: Set<Int> = []
        repeat { sizes.insert(try Data(contentsOf: file).count) } while !isDone.with({ $0 })
        #expect(sizes == [200_024])
        #expect(errors.all.isEmpty)
    }
}
