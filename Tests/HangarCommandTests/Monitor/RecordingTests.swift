import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct RecordingTests: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        private func trace() throws -> Value { try scratch.json(["trace", "run.hangar", "--symbols", subject]) }

        @Test func aRecordingHoldsEverythingOnOneClock() throws {
            let said = try play("recorded").output
            let trace = try trace()
            #expect(said.hasPrefix("one at a time"))
            #expect(trace.inputs.warnings.items.isEmpty)
            let rows = try #require(trace.updates.items.first { $0.name.text == "Row" })
            let cause = rows.causes[0]
            #expect(rows["count"].number == 60)
            #expect(rows.unnecessary.number == 38)
            #expect(cause.updates.number == 40)
            #expect(cause.property.text == "Favorites.ids")
            #expect(cause.writer.text == "toggleFavorite(_:in:)")
            #expect(cause.actions.items.map(\.text) == ["Tap"])
            #expect(rows.causes[1].kind.text == "creation")
            let header = try #require(trace.updates.items.first { $0.name.text == "Header" }).causes[0]
            #expect(header.property.text == "Favorites.title")
            #expect(header.writer.text == "rename(_:)")
            #expect(trace.findings.fanOuts.items.map(\.property.text) == ["Favorites.ids"])
            #expect(trace.findings.longBodies[0].name.text == "Header")
            #expect(trace.hitches.items.count == 2)
            #expect(trace.updateGroups["count"].number ?? 0 >= 3)

            let load = try #require(trace.signposts[0].seconds.number)
            let hang = try #require(trace.hangs.items.first { abs(($0.duration.number ?? 0) - load) < 0.1 })
            #expect(hang.causes.items.contains { $0.function.text == "doze(_:)" })
            #expect(hang.states.basis.text == "measured")
            #expect(hang.states.blocked.number ?? 0 > 0.25)
            #expect(hang.systemCalls[0].name.text == "clock_nanosleep")
            // Against the CPU time that the child measured, so that a busy machine takes from both alike.
            let cpu = try #require(said.split(separator: " ").last.flatMap { Double($0.dropLast()) })
            #expect(try #require(hang.samples.number) > cpu * 250 / 3)
            #expect(trace.threads.items.contains { $0.main.number == 0 && $0.samples.number ?? 0 > 0 })

            let text = try scratch.hangar(["trace", "run.hangar", "--symbols", subject]).output
            #expect(text.flowed.contains("Fan-out: Favorites.ids, written by toggleFavorite(_:in:)"))
            // A source file's path stays whole, and is as long as the place of this checkout makes it.
            #expect(text.replacing(/\S*\/Tests\/Subject\//, with: "").widestLine <= 80)
            #expect(try scratch.hangar(["report", "run.hangar"]).errors.flowed.contains("hangar trace"))
        }

        @Test func thePageJoinsAnActionToItsViewThroughTheWriter() throws {
            _ = try play("recorded")
            let command = ["trace", "run.hangar", "--symbols", subject, "--format", "html"]
            let page = try scratch.hangar(command).output
            let json = try #require(page.components(separatedBy: "id=\"trace-data\">").last)
            let data = try Value(parsing: json.components(separatedBy: "</script>")[0])
            let nodes = try #require(data.views.items.first { $0.name.text == "Row" }).nodes.items
            let write = try #require(nodes.first { $0.name.text == "Favorites.ids" })
            let calls = data.writerStacks["\(Int(write.stack.number ?? -1))"].items
            let place = calls.first { $0[0].text == "toggleFavorite(_:in:)" }?[1].text
            #expect(place?.hasPrefix("RecordScenes.swift") == true)
            #expect(nodes.first { $0.column.number == -2 }?.name.text == "Tap")
            #expect(try scratch.hangar(command).output == page)
        }

        @Test func aKilledProcessLeavesItsHang() throws {
            try scratch.shell(
                """
                HANGAR_RECORD=run.hangar '\(subject)' reports forever > said &
                for try in $(seq 600); do [ "$(grep -cs '^."hang"' run.hangar)" -gt 1 ] && break; sleep 0.05; done
                kill -9 $!; truncate -s -3 run.hangar
                """)
            let trace = try trace()
            #expect(trace.inputs.warnings[0].reason.text?.contains("not finished") == true)
            #expect(trace.hangs.items.last?.causes[0].function.text == "doze(_:)")
            #expect(trace.hitches.isNull)
        }

        @Test func recordingDisturbsNoCallAndDeadlocksNothing() throws {
            let outcome = try play("stress", environment: ["HANGAR_RECORD": "run.hangar"])
            #expect(outcome.status == 0)
            #expect(!outcome.output.contains("interrupted"))
            #expect(try trace().causes.items.contains { $0.function.text == "churn()" })
        }

        @Test func withNoRecordingNothingIsRegistered() throws { #expect(try play("untraced").output == "0 true\n") }

        @Test(arguments: [("", false), ("--watch-and-stop", false), ("--watch-before", true), ("--watch-during", true)])
        func hangsAreKnownOnlyIfSomethingWasWatched(option: String, isKnown: Bool) throws {
            try play("unwatched", option)
            let gate = try scratch.hangar(["trace", "run.hangar", "--budget", "hangs=1000"])
            // On a busy machine, a watch that begins during the recording may begin too late to cover it.
            let isLate = try option == "--watch-during" && !trace().recording.watchedSeconds.isNull
            #expect(gate.status == (isKnown && !isLate ? 0 : 3))
            let page = try scratch.hangar(["trace", "run.hangar"]).output.flowed
            #expect(page.contains("Hangs are unknown") == !isKnown)
            #expect(isKnown || !page.contains("no hang"))
        }

        @Test func aWatchThatEndsDuringARecordingVouchesOnlyForItsOwnTime() throws {
            try play("unwatched", "--watch-first-half")
            let recording = try trace().recording
            let watched = try #require(recording.watchedSeconds.number)
            #expect(watched >= 0.3)
            #expect(try watched <= #require(recording.duration.number) - 0.3)
        }

        @Test func anotherMonitorsWatchesSayNothingOfThisRecording() throws {
            try play("recordedBesideAnotherMonitor")
            #expect(try scratch.hangar(["trace", "run.hangar", "--budget", "hangs=1000"]).status == 0)
        }

        @Test func aCauseThatOnlyWaitsIsFoundAndItsHangsAreUnknown() throws {
            try play("unwatched")
            let sleep = try #require(trace().systemCalls.items.first { $0.name.text == "clock_nanosleep" })
            let seeking = ["trace", "run.hangar", "--symbols", subject, "--cause", try #require(sleep.caller.id.text)]
            let sought = try scratch.json(seeking).soughtCause
            #expect(sought.function.text == sleep.caller.function.text)
            #expect(sought.secondsInCalls.number ?? 0 > 0)
            #expect(sought.hangs.isNull)
            #expect(sought.secondsInHangs.isNull)
        }

        @Test func aMonitorThatHasBeenStoppedRefusesToRecord() throws {
            #expect(try play("recordedAfterStop").output.contains("has been stopped"))
            #expect(!FileManager.default.fileExists(atPath: scratch["run.hangar"]))
        }

        @Test func aRecordingThatStartsWhileTheMonitorStopsIsRefused() throws {
            #expect(try play("stoppedAsRecordingStarts").output.contains("has been stopped"))
        }

        @Test func aFileThatCannotBeWrittenIsAnError() throws {
            let said = try play("unrecordable").output
            #expect(said.contains("/dev/full: No space left"))
            #expect(said.contains("absent/run.hangar: No such file"))
        }
    }
}
