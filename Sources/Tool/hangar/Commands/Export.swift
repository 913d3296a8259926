import Foundation
import HangarAnswers
import HangarFormats
import HangarModel
import HangarPipeline
import HangarRender

extension Command {
    static let export = Command(
        name: "export", operands: "[PATH...]", summary: "The stacks, for flame graph and profile viewers.",
        details: "Folded stacks hold one kind of event: the first there is, hangs before all, unless --kind picks "
            + "another. speedscope gets a profile for each kind and app, and pprof a sample type for each kind. Time "
            + "is in microseconds, or seconds for speedscope. Instruments exports are read as by hangar trace; from a "
            + "pipe, add --source instruments. perfetto has their timeline, or flame graphs of reports.",
        options: Option.reading(StacksRequest.parameters, format: Export.formatOption),
        examples: [
            "hangar export payloads/ --symbols dSYMs/ --kind hang -o hangs.folded",
            "hangar export payloads/ --symbols dSYMs/ --format speedscope -o shop.json",
            "hangar export payloads/ --symbols dSYMs/ --format pprof -o shop.pb.gz",
            "hangar export exports/ --format perfetto -o shop.pftrace",
        ],
        run: Export.run)
}

private enum Export {
    enum Format: String, CaseIterable { case folded, speedscope, pprof, perfetto }

    static let formatOption = Option(
        name: "format", value: "FORMAT", help: "folded (the default), speedscope, pprof or perfetto.",
        choices: Format.allCases.map(\.rawValue))

    @Sendable
    static func run(_ arguments: Arguments) throws -> ExitStatus {
        let format = try arguments.choice(formatOption, from: Format.allCases) ?? .folded
        let request = try StacksRequest(arguments.parameters(), extent: .everything)
        let reading = try Reading(arguments, paths: arguments.operands)
        if let file = [Format.pprof: "profile.pb.gz", .perfetto: "trace.pftrace"][format],
            isTerminal(arguments[.output].last ?? "-")
        {
            throw Failure("\(format.rawValue) is a binary format, not for a terminal. Add -o \(file), or redirect it.")
        }
        let sources = request.filter[.source].compactMap(Source.init)
        let isTrace =
            !arguments.operands.isEmpty
            && (sources.isEmpty ? TraceIntake.holdsExport(arguments.operands) : sources == [.instruments])
        if isTrace, format == .perfetto { return try writeTimeline(reading, arguments) }
        let answer =
            isTrace
            ? try reading.readRecording { try $0.stacksInRecording(request) }
            : try reading.read(showsProgress: true, { try $0.answer(request) }, inputs: \.inputs)
        let tables = answer.tables
        let all = ExportedProfile.all(in: tables, printable: \.printable)
        guard let first = all.first else {
            throw Failure("nothing to export: \(whyEmpty(tables, arguments, isTrace: isTrace))")
        }
        switch format {
        case .folded:
            try FoldedStacks.write(first, to: reading.presenter.output.write)
            try reading.presenter.output.finish("")
            Console.say(foldedNote(on: first, leftOut: all.dropFirst()))
        case .speedscope:
            try Speedscope.write(all, exporter: "hangar@\(Help.version)", to: reading.presenter.output.write)
            try reading.presenter.output.finish("")
        case .pprof:
            reading.presenter.output.write(Data(try Pprof.bytes(of: all)))
            try reading.presenter.output.finish()
        case .perfetto:
            try write(Timeline(flameGraphsOf: all), to: reading.presenter.output)
        }
        return reading.status(answer.inputs)
    }

    private static func writeTimeline(_ reading: Reading, _ arguments: Arguments) throws -> ExitStatus {
        if let filter = narrowingFilter(in: arguments) {
            throw Failure("a timeline is of the whole recording, so --\(filter.name) does not apply.")
        }
        let answer = try reading.readRecording { try $0.timeline() }
        let timeline = answer.timeline
        guard !timeline.lanes.isEmpty else {
            throw Failure("nothing to export: these tables have no rows for a timeline.")
        }
        try write(timeline, to: reading.presenter.output)
        return reading.status(answer.inputs)
    }

    /// The first filter that was given, other than the source, which only says what the input is.
    private static func narrowingFilter(in arguments: Arguments) -> Parameter? {
        Parameter.filters.first { $0.name != ReportDimension.source.name && arguments.has(Option($0)) }
    }

    private static func write(_ timeline: Timeline, to output: Output) throws {
        try Perfetto.write(timeline, printable: \.printable) { output.write(Data($0)) }
        try output.finish()
    }

    private static func whyEmpty(_ tables: [StackTable], _ arguments: Arguments, isTrace: Bool) -> String {
        if isTrace, narrowingFilter(in: arguments) == nil {
            return "these tables have no samples. Add time-profile, or use --format perfetto."
        }
        if !tables.isEmpty { return "these events state no duration or size to weigh their stacks by." }
        return Parameter.filters.map(Option.init).contains(where: arguments.has)
            ? "no hang, crash or other event passes the filters."
            : "these reports have no hang, crash or other event, and metric payloads have no stacks."
    }

    /// Folded stacks have nowhere to say what they count, or what they leave out.
    private static func foldedNote(on shown: ExportedProfile, leftOut: ArraySlice<ExportedProfile>) -> String {
        let alike = leftOut.filter { $0.isSimulated == shown.isSimulated }
        let kinds = Set(alike.map(\.kind)).subtracting([shown.kind]).sorted()
        let sources = alike.filter { $0.kind == shown.kind }.map(\.source)
        var sentences = [
            "note: these are \(shown.isSimulated ? "simulated " : "")\(shown.kind.rawValue) stacks from "
                + "\(shown.source.rawValue), weighed in \(shown.wholeUnit)."
        ]
        for (option, names) in [(ReportDimension.kind, kinds.map(\.rawValue)), (.source, sources.map(\.rawValue))]
        where !names.isEmpty {
            sentences.append("Left out: \(names.joined(separator: ", ")); use --\(option.name) to pick one.")
        }
        if alike.count < leftOut.count {
            sentences.append("Simulated events are left out; the other formats have them.")
        }
        return sentences.joined(separator: " ")
    }

    private static func isTerminal(_ path: String) -> Bool {
        guard path != "-" else { return isatty(STDOUT_FILENO) == 1 }
        // Only devices are opened: opening and closing a named pipe would end its reader's input.
        var status = stat()
        guard stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFCHR else { return false }
        let file = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)
        guard file >= 0 else { return false }
        defer { close(file) }
        return isatty(file) == 1
    }
}
