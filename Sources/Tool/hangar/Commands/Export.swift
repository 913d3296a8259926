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
        options: Option.reading(StacksRequest.parameters + [TraceRequest.run], format: Export.formatOption),
        examples: [
            "hangar export payloads/ --symbols dSYMs/ --kind hang -o hangs.folded",
            "hangar export payloads/ --symbols dSYMs/ --format speedscope -o shop.json",
            "hangar export payloads/ --symbols dSYMs/ --format pprof -o shop.pb.gz",
            "hangar export exports/ --format perfetto -o shop.pftrace",
        ],
        run: Export.run)
}

private enum Export {
    typealias Format = ProfileExport.Format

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
        // The stacks of bundles and profiles come as reports do, so that several can be added up.
        let wantsRun = format == .perfetto || arguments.has(Option(TraceRequest.run))
        let isTrace =
            !arguments.operands.isEmpty
            && (sources.isEmpty
                ? TraceIntake.holdsExport(arguments.operands)
                    || wantsRun && TraceIntake.startsWithRun(arguments.operands)
                : sources == [.instruments])
        if isTrace, format == .perfetto { return try writeTimeline(reading, arguments) }
        let export = ProfileExport(format, exporter: "hangar@\(Help.version)")
        guard isTrace else { return try reading.run(.export(export)) }

        let answer = try reading.readRecording {
            try TraceRequest(arguments.parameters()).stacks($0, filter: request.filter)
        }
        guard !answer.tables.isEmpty || narrowingFilter(in: arguments) != nil else {
            throw Failure(
                "nothing to export: these tables have no samples. Add time-profile, or use --format perfetto.")
        }
        let remarks = try export.write(answer, isFiltered: true, to: reading.presenter.output.write)
        try reading.presenter.output.finish()
        remarks.forEach(Console.say)
        return arguments.exitStatus(after: answer.inputs)
    }

    private static func writeTimeline(_ reading: Reading, _ arguments: Arguments) throws -> ExitStatus {
        if let filter = narrowingFilter(in: arguments) {
            throw Failure("a timeline is of the whole recording, so --\(filter.name) does not apply.")
        }
        let answer = try reading.readRecording { try TraceRequest(arguments.parameters()).timeline($0) }
        let timeline = answer.timeline
        guard !timeline.lanes.isEmpty else {
            throw Failure("nothing to export: these tables have no rows for a timeline.")
        }
        try Perfetto.write(timeline, printable: \.printable) { reading.presenter.output.write(Array($0)) }
        try reading.presenter.output.finish()
        return arguments.exitStatus(after: answer.inputs)
    }

    /// The first filter that was given, other than the source, which only says what the input is.
    private static func narrowingFilter(in arguments: Arguments) -> Parameter? {
        Parameter.filters.first { $0.name != ReportDimension.source.name && arguments.has(Option($0)) }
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
