import Foundation
import HangarModel
import HangarPipeline
import HangarRecorder
import HangarRender

extension Command {
    static let record = Command(
        name: "record", operands: "-o FILE -- COMMAND... | -o FILE --pid N",
        summary: "Profile any program on Linux, as it is.",
        details:
            "It samples every thread of a program and its children, running or waiting, with Swift's async callers. The program needs no "
            + "library and no frame pointers. The recording has its own names, and hangar trace reads it. Ctrl-C ends it with what it "
            + "has. A command keeps its input, output and signals, and its exit status becomes this one's.",
        options: [.recordingFile, .pid, .duration, .rate, .symbols],
        examples: [
            "hangar record -o run.hangar -- .build/release/MyServer",
            "hangar record -o run.hangar --pid 4242 --duration 30s",
        ],
        run: Record.run)
}

private enum Record {
    static let usualRate: Int = 100

    #if os(Linux)
        @Sendable
        static func run(_ arguments: Arguments) throws -> ExitStatus {
            let pid = try arguments.number(.pid, upTo: Int(pid_t.max)).map(pid_t.init)
            guard let path = arguments[.recordingFile].last, path != "-", (pid == nil) != arguments.operands.isEmpty
            else {
                throw Failure(
                    "give a file with -o, and either a command after -- or a --pid. See hangar record --help.")
            }
            guard CommandLine.arguments.suffix(arguments.operands.count).elementsEqual(arguments.operands) else {
                throw Failure("put the command last, after --.")
            }
            try arguments.checkOverwriting(path, unless: RecordingFile.isRecording(at:))
            let limit = try arguments[.duration].last.map(length)
            let recorder = try Recorder(
                pid.map { .process($0) } ?? .command(arguments.operands), to: path,
                looksPerSecond: try arguments.number(.rate, upTo: 2000) ?? usualRate)
            if let pid, limit == nil { Console.say("Recording process \(pid). Ctrl-C ends it.") }
            let outcome = recorder.record(for: limit, symbols: arguments[.symbols])
            for warning in outcome.warnings { Console.say("warning: \(warning)") }
            Console.say(
                outcome.failure.map { "hangar: \($0)" }
                    ?? "Recorded \(Format.time(outcome.seconds)). Next: hangar trace \(path)")
            if let status = recorder.waitForCommand(), status != 0 { end(as: status) }
            return outcome.failure == nil ? .done : .failure
        }

        /// Exits with the command's status, or dies of its signal, which is how a shell knows to stop its script.
        private static func end(as status: Int32) -> Never {
            let signalNumber = status & 0x7f
            guard signalNumber != 0 else { exit(status >> 8 & 0xff) }
            var noCore = rlimit()
            setrlimit(__rlimit_resource_t(RLIMIT_CORE.rawValue), &noCore)
            Interrupts.end(by: signalNumber)
            exit(128 + signalNumber)
        }

        private static func length(_ text: String) throws(Failure) -> Nanoseconds {
            let units: [String: Double] = ["": 1e9, "ms": 1e6, "s": 1e9, "m": 6e10, "min": 6e10, "h": 3.6e12]
            let digits = text.prefix { $0.isNumber || $0 == "." }
            guard let number = Double(digits),
                let unit = units[text.dropFirst(digits.count).lowercased().filter { $0 != " " }],
                (1...Double(Span.limit)).contains(number * unit)
            else { throw Failure("--duration takes a length such as 30s, 500ms or 5m; not \"\(text)\".") }
            return Nanoseconds(number * unit)
        }
    #else
        @Sendable
        static func run(_ arguments: Arguments) throws -> ExitStatus {
            throw Failure(
                "hangar record is for Linux. On a Mac, record with Instruments, and give its bundle to hangar trace.")
        }
    #endif
}

extension Option {
    fileprivate static let recordingFile = Option(
        name: "output", letter: "o", value: "FILE", help: "Where the recording goes.")
    fileprivate static let pid = Option(name: "pid", value: "N", help: "Record a process that is running.")
    fileprivate static let duration = Option(
        name: "duration", value: "LENGTH", help: "End the recording after so long, such as 30s.")
    fileprivate static let rate = Option(
        name: "rate", value: "N", help: "Looks a second: \(Record.usualRate) unless set.")
}
