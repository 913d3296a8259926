import Foundation
import HangarModel
import Testing

@Suite struct BacktraceTests {
    private static let frames = ["Till.price(at:)", "checkout()", "main"]

    private func lines(_ name: String = "swift-backtrace.txt") throws -> [String] {
        try WholeFile.text(name).split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
    }

    private static func wrapped(_ line: String, number: Int, as style: String) -> String {
        let stamp = "2026-10-05T12:00:00.\(number * 7)Z"
        switch style {
        case "compose":
            return
                "web-1  | \(line)\nweb-2  |   3 [ra] 0x000055b6e9a1a151 Other.call() + 64 in till at /srv/o.swift:2:55"
        case "kubectl": return "[pod/till-7d9f8/app] \(stamp) \(line)"
        case "journal": return "Oct 05 12:00:0\(number % 10) host till[77]: \(line)"
        case "cri": return "\(stamp) stderr P \(line.prefix(9))\n\(stamp) stderr F \(line.dropFirst(9))"
        case "colours": return "\u{1b}[1;31m\(line)\u{1b}[0m\r"
        default:
            let record =
                (try? JSONSerialization.data(withJSONObject: ["log": line + "\n", "stream": "stderr", "time": stamp]))
                ?? Data()
            return String(decoding: record, as: UTF8.self)
        }
    }

    @Test(arguments: ["compose", "kubectl", "journal", "cri", "colours", "docker"], [false, true])
    func aBacktraceIsFoundInALog(style: String, isJSON: Bool) throws {
        let text = try lines()
        let crash = try isJSON ? text.prefix(3) + lines("swift-backtrace.json") : text
        let log = (["GET /price 200", #"{"level":"info"}"#] + crash + ["Listening"]).enumerated().map {
            Self.wrapped($1, number: $0, as: style)
        }
        let file = WholeFile(log.joined(separator: "\n"))
        let event = try file.event()
        #expect(file.events.count == 1)
        #expect(file.faults == [])
        #expect(event.message?.hasSuffix("Fatal error: Index out of range") == true)
        #expect(event.path.suffix(3) == ["till+\(0x1150)", "till+\(0xfd8)", "till+\(0x1278)"])
        if !isJSON, ["kubectl", "cri", "docker"].contains(style) { #expect(event.date == 1_791_201_600) }
        #expect(WholeFile(file.reports[0].text).reports.first?.fingerprint == file.reports[0].fingerprint)
    }

    @Test(arguments: [
        "GET /price 200 in 3 ms, from a client with a long and tiresome name",
        #"{"message":"GET /price 200 in 3 ms, from a client with a long name"}"#,
    ])
    func everyCrashIsFoundInALongLog(line: String) throws {
        let filler = String(repeating: line + "\n", count: 70_000)
        let crash = try WholeFile.text("swift-backtrace.txt")
        let file = WholeFile(filler + crash + crash.replacing("0x000055b6", with: "0x000055b7") + filler)
        #expect(file.events.map { Array($0.functions().suffix(3)) } == [Self.frames, Self.frames])
        #expect(Set(file.reports.map(\.fingerprint)).count == 2)
        #expect(file.faults == [])
    }

    @Test(arguments: [
        "[2026-10-05 12:00:00.0N][stderr] ", "time=2026-10-05T12:00:00.0NZ stream=stderr msg=",
        "2026-10-05T12:00:00.0NZ:[ERROR] ", "17912016000N,",
    ])
    func aTimeMayBeJoinedToOtherText(prefix: String) throws {
        let text = try lines().enumerated().map { prefix.replacing("N", with: "\($0 + 10)") + $1 }
        #expect(
            try WholeFile(text.joined(separator: "\n")).event().path
                == WholeFile(lines().joined(separator: "\n")).event().path)
    }

    @Test func theProgramsOwnLinesAreNeitherFramesNorItsMessage() throws {
        let crash = try lines().filter { !$0.contains("Fatal error") }
        let noisy = ["[WARN] Fatal error from upstream"] + crash.flatMap { [$0, "200 GET /cart in 12ms"] }
        let event = try WholeFile(noisy.joined(separator: "\n")).event()
        #expect(try event.path == WholeFile(crash.joined(separator: "\n")).event().path)
        #expect(event.termination?.message == nil)
    }

    @Test func aCrashLoopAtTheSameAddressesIsCounted() throws {
        let crash = try lines()
        let log = ["01", "02", "03"].flatMap { day in crash.map { "Oct \(day) 12:00:00 host till[1\(day)]: \($0)\n" } }
        #expect(Set(WholeFile(log.joined()).reports.map(\.fingerprint)).count == 3)
    }

    @Test func twoProgramsMayCrashAtOnce() throws {
        let crash = try lines()
        let first = crash.map { "web-1 | \($0)" } + Array(repeating: "db | ready", count: 20)
        let second =
            Array(repeating: "db | ready", count: 20) + crash.map { "web-2 | \($0.replacing("55b6", with: "55b7"))" }
        let file = WholeFile(zip(first, second).map { "\($0)\n\($1)\n" }.joined())
        #expect(file.events.map(\.path.last) == Array(repeating: "till+\(0x1278)", count: 2))
    }

    @Test func inlinedAndAsyncFramesAndAFullStack() throws {
        let event = try WholeFile(
            """
            *** Program crashed: Bad pointer dereference at 0x00007ffedcf58ff8 ***
            Thread 0 "till":
            0 0x0000000000009000 sigsuspend + 65 in libc.so.6
            Thread 1 "worker" crashed:
            0 [inlined] 0x0000000000001010 inner() in till at /src/a.swift:3:5
            1           0x0000000000001010 closure #1 in outer() + 19 in till at /src/a.swift:9:5
            2 [ra]      0x0000000000001030 swift_job_run + 148 in till
            3 [async]   0x0000000000001020 load() in till at /src/a.swift:12
            rsp 0x00007ffedcf59000  00 00
            0x0000000000001000–0x0000000000002000 75a3bc5a9477ee76e327e2f08a406353dc3bfc78 till /usr/lib/till/till
            """
        ).event()
        #expect(event.functions() == ["inner()", "closure #1 in outer()", "swift_job_run", "load()"])
        #expect(event.path == ["till+16", "till+47", "till+32"])
        #expect(event.termination?.isOutOfStack == true)
        #expect(event.binaries.map(\.isInSystemPlace) == [true, false])
        #expect(event.names.flatMap(\.symbols).filter(\.lacksSource).map(\.function) == ["swift_job_run"])
    }

    @Test(arguments: ["", "web-1  | "]) func aTitleThatIsDrawnTwiceInColourIsOneCrash(prefix: String) throws {
        let text = """
            till/t.swift:4: Fatal error: no till
            💣 <91mProgram crashed: Signal 4: Backtracing from 0x1010...<0m\r<0K💣 <91mProgram crashed: Illegal instruction at 0x1010<39m
            Thread 0 "till" crashed:
              <90m0<39m <96mfail()<39m<37m + 12<39m in <36mtill<39m at <33m/src/t.swift:4:60<39m
              <90m  4<39m│ fatalError("no till")
              <90m1<39m <32m0x0000000000001030<39m <96mswift_job_run<39m<37m + 148<39m in <36mlibswift_Concurrency.so<39m
            Backtrace took 0.01s
            """
        let lines = text.replacing("<", with: "\u{1b}[").split(separator: "\n").map { prefix + $0 + "\r\n" }
        let file = WholeFile(lines.joined())
        #expect(file.faults == [])
        #expect(try file.event().functions() == ["fail()", "swift_job_run"])
        #expect(try file.event().termination?.message?.contains("no till") == true)
    }

    @Test func aBacktraceThatIsCutOffSaysSo() throws {
        #expect(
            WholeFile(try lines().prefix(7).joined(separator: "\n")).faults == [
                "has a backtrace with no frames, so it may be cut off"
            ])
    }
}
