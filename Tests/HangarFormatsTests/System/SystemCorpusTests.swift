import Foundation
import HangarModel
import TestSupport
import Testing

@Suite(.enabled(if: Corpus.isWanted)) struct SystemCorpusTests {
    private func text(_ file: String) throws -> String {
        try String(contentsOfFile: "\(Corpus.folder)/\(file)", encoding: .utf8)
    }

    @Test func readersAgreeWithEveryExpectedValue() throws {
        let expected = try Corpus.expected(in: "reports")
        #expect(
            expected.count == (try FileManager.default.contentsOfDirectory(atPath: "\(Corpus.folder)/reports").count))
        // These describe the file, and nothing that Hangar keeps of it.
        let unkept = ["bug_type", "page_size", "processes"]
        for (file, facts) in expected {
            let reading = Reading(system: try text(file).utf8)
            #expect(reading.rejected + reading.warnings == [], "\(file)")
            var found = Self.facts(try #require(reading.reports.first).events)
            found["events"] = "\(reading.reports.count)"
            for (fact, value) in facts where !unkept.contains(fact) { #expect(found[fact] == value, "\(file) \(fact)") }
        }
    }

    @Test func eachReadsTheSameWhenPasted() throws {
        for file in try Corpus.expected(in: "reports").keys {
            let clean = try text(file)
            let hasTree = clean.contains("Call graph:") || clean.contains("Steps:")
            let pasted = Reading(system: Pasted.text(clean, keepsPadding: hasTree).utf8)
            #expect(Pasted.gist(pasted) == Pasted.gist(Reading(system: clean.utf8)), "\(file)")
        }
    }

    private static func facts(_ events: [Event]) -> [String: String] {
        let event = events[0]
        let ending = event.termination
        let stated = event.particulars
        let top = event.tree.heaviestPath.first
        let whole = { (number: Double?) in number.map { "\(Int($0))" } }
        var found: [String: String?] = [
            "kind": events.map(\.kind.rawValue).joined(separator: ","),
            "app_version": event.context.release.version ?? "(empty)",
            "app_build": event.context.release.build ?? "(empty)",
            "exception":
                (ending?.machException.map(SystemCodes.machException) ?? ending?.signal.map(SystemCodes.signal))?.name,
            "termination_code": ending?.code.map { "0x" + String($0, radix: 16) },
            "threads": "\(event.threads.count)", "crashed_thread": event.blamedThread?.description,
            "crashed_frames": "\(event.functions().count)", "heaviest_frames": "\(event.functions().count)",
            "exception_frames": stated?.exceptionStack.map { "\(event.functions(in: $0).count)" },
            "innermost_binary": top.flatMap { event.binaries[Int($0.binary)].name },
            "innermost_offset": top?.offset?.description,
            "total_samples": whole(event.threads.reduce(stated?.unplacedSamples ?? 0) { $0 + $1.samples }),
            "target_samples": whole(event.tree.samples), "main_thread_samples": whole(event.tree.samples),
            "cpu_ms": whole(event.duration.map { $0 * 1000 }), "written_bytes": whole(event.bytesWritten),
            "action_taken": ending != nil ? "Process killed" : stated?.isSurvived == true ? "none" : nil,
            "largest_process": stated?.largestProcess, "victims": "\(events.count)",
        ]
        for (index, victim) in events.enumerated() {
            found["victim[\(index)].name"] = victim.context.release.app
            found["victim[\(index)].reason"] = victim.termination?.jetsamReason
            found["victim[\(index)].bytes"] = whole(victim.particulars?.footprint)
        }
        return found.compactMapValues(\.self)
    }
}
