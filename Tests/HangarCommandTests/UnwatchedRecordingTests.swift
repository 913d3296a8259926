import TestSupport
import Testing

/// Recordings of one second in which the monitor watched nothing, beside ones in which it did.
@Suite struct UnwatchedRecordingTests {
    private static let unwatched = #"["watching",1000,0]"#
    private static let wait = #"["state",0,100000000,700000000,-1,-1,-1,0]"#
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

    @Test(arguments: [
        ["watched.hangar", "--against", "blind.hangar"], ["blind.hangar", "--against", "watched.hangar"],
    ])
    func aWaitThatOnlyOneSideCountsIsNoChange(sides: [String]) throws {
        try record("blind.hangar", Self.unwatched, Self.wait)
        try record("watched.hangar", Self.wait, Self.hang)
        let outcome = try scratch.hangar(["trace"] + sides + ["--format", "json"])
        #expect(outcome.status == 3)
        #expect(try Value(parsing: outcome.output).metrics.time.verdict.text == nil)
    }

    @Test(arguments: [["whole.hangar", "--against", "late.hangar"], ["late.hangar", "--against", "whole.hangar"]])
    func aHangBeforeTheWatchBeganIsNoChange(sides: [String]) throws {
        try record("late.hangar", Self.unwatched, #"["watching",700000000,1]"#, Self.wait)
        try record("whole.hangar", Self.wait, Self.hang)
        let outcome = try scratch.hangar(["trace"] + sides + ["--format", "json"])
        let answer = try Value(parsing: outcome.output)
        #expect(outcome.status == 3)
        #expect(answer.unchecked.reason.text == "partlyWatched")
        #expect(answer.metrics.hangTime.verdict.text == nil)
        #expect(answer.metrics.time.verdict.text == nil)
    }

    @Test(arguments: [("hangs=0", 1), ("hangs=1", 3), ("longestHang=1s", 3)])
    func aPartlyWatchedRunCanBreakABudgetAndCannotKeepOne(budget: String, status: Int32) throws {
        try record("run.hangar", #"["watching",1000,1]"#, Self.hang, #"["watching",800000000,0]"#)
        #expect(try scratch.hangar(["trace", "run.hangar", "--budget", budget]).status == status)
    }

    @Test func twoUnwatchedSidesSayThatHangsAreUnknown() throws {
        try record("old.hangar", Self.unwatched)
        try record("new.hangar", Self.unwatched, Self.wait)
        let page = try scratch.hangar(["trace", "new.hangar", "--against", "old.hangar"]).output.flowed
        #expect(page.contains("watched for hangs in no run, so they are unknown"))
    }

    @Test func shortWatchesVouchForNothing() throws {
        let blinks = [100, 400, 700].map { "[\"watching\",\($0)000000,1]\n[\"watching\",\($0 + 200)000000,0]" }
        try record("run.hangar", Self.unwatched, blinks.joined(separator: "\n"))
        #expect(try scratch.hangar(["trace", "run.hangar", "--budget", "hangs=0"]).status == 3)
    }

    @Test func shortWatchesVouchForNothingEvenBackToBack() throws {
        let blinks = [0, 201, 402, 603, 804].map {
            "[\"watching\",\($0 * 1_000_000),1]\n[\"watching\",\(($0 + 195) * 1_000_000),0]"
        }
        try record("run.hangar", blinks.joined(separator: "\n"))
        #expect(try scratch.hangar(["trace", "run.hangar"]).output.flowed.contains("Hangs are unknown"))
    }

    @Test func aWatchThatBeginsAtOnceCoversTheWhole() throws {
        try record("run.hangar", Self.unwatched, #"["watching",5000000,1]"#)
        #expect(try scratch.hangar(["trace", "run.hangar"]).output.flowed.contains("had no hang of 250 ms or more."))
    }

    @Test func aPartlyWatchedRunSaysHowMuchWas() throws {
        try record("old.hangar")
        try record("run.hangar", #"["watching",1000,1]"#, #"["watching",200000000,1]"#, #"["watching",400000000,0]"#)
        #expect(try scratch.json(["trace", "run.hangar"]).recording.watchedSeconds.number == 0.4)
        let page = try scratch.hangar(["trace", "run.hangar"]).output.flowed
        #expect(page.contains("no hang of 250 ms or more while it was watched"))
        #expect(page.contains("in only 400 ms of the recording"))
        let gate = try scratch.hangar(["trace", "run.hangar", "--against", "old.hangar"]).output.flowed
        #expect(gate.contains("watched only a part of some runs"))
    }

    @Test func aCausesShareIsGivenWithTheWaitsThatItLeavesOut() throws {
        try record("run.hangar", Self.unwatched, Self.wait)
        let id = try #require(scratch.json(["trace", "run.hangar"]).causes[0].id.text)
        #expect(try scratch.json(["trace", "run.hangar", "--cause", id]).soughtCause.secondsInCalls.number == 0.6)
        let page = try scratch.hangar(["trace", "run.hangar", "--cause", id]).output.flowed
        #expect(page.contains("leaves out waits outside hangs, and its system calls take 600 ms in all"))
    }

    @Test func figuresThatOnlyTheCandidateHasAreNamed() throws {
        try record("old.hangar", Self.unwatched)
        try record("new.hangar")
        let outcome = try scratch.hangar(["trace", "new.hangar", "--against", "old.hangar"])
        #expect(outcome.status == 0)
        #expect(outcome.output.flowed.contains("Not compared, since the base lacks them: hangs and hang time."))
    }
}
