import TestSupport
import Testing

/// Recordings of one second in which the monitor watched nothing, beside ones in which it did.
@Suite struct UnwatchedRecordingTests {
    private static let unwatched = #"["watching",0]"#
    private static let hang = #"["hang",0,100000000,700000000]"#

    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func record(_ name: String, _ rows: String...) throws {
        let opening = [
            #"{"hangarRecording":1,"pid":1,"origin":{}}"#, #"["text","Shop"]"#, #"["binary",0,-1,0]"#,
            #"["stack",-1,0,4096]"#, #"["thread",-1]"#, #"["sample",0,900000000,50000000,0]"#,
        ]
        let lines = opening + rows + [#"["end",1000000000,0]"#, ""]
        try scratch.write(name, lines.joined(separator: "\n"))
    }

    @Test func aHangLeftByAnEarlierWatchVouchesForNothing() throws {
        try record("run.hangar", Self.unwatched, Self.hang)
        #expect(try scratch.hangar(["trace", "run.hangar", "--budget", "hangs=1"]).status == 3)
    }

    @Test func aCandidateThatHangsDoesNotPassAgainstAnUnwatchedBase() throws {
        try record("old.hangar", Self.unwatched)
        try record("new.hangar", Self.hang)
        #expect(try scratch.hangar(["trace", "new.hangar", "--against", "old.hangar"]).status == 3)
    }

    @Test func figuresThatOnlyTheCandidateHasAreNamed() throws {
        try record("old.hangar", Self.unwatched)
        try record("new.hangar")
        let outcome = try scratch.hangar(["trace", "new.hangar", "--against", "old.hangar"])
        #expect(outcome.status == 0)
        #expect(outcome.output.flowed.contains("Not compared, since the base lacks them: hangs and hang time."))
    }
}
