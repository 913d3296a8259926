import HangarAnswers
import HangarModel
import HangarPipeline
import HangarRender

extension Command {
    static let trace = Command(
        name: "trace", operands: "PATH...", summary: "One recorded run, or a gate on several.",
        details:
            "It reads Instruments' .trace bundles, recordings from hangar record or the monitor, perf script, folded stacks, pprof and "
            + "speedscope. It also joins the XML that xctrace export writes: the table of contents, and one table a file. It uses "
            + "\(Recording.Part.allCases.map { $0.schemas[0] }.joined(separator: ", ")) and their variants. A path may also be a "
            + "folder, a gzip, zip or tar file, or - for standard input. With --against, the paths are the candidate's runs.",
        options: [.symbols, .store, .formatWithPages, .output, .all, .strict] + TraceRequest.parameters.map(Option.init)
            + Option.ownership,
        examples: [
            "hangar trace Shop.trace --symbols Shop.app.dSYM",
            "hangar trace run.hangar --symbols Shop --format html -o run.html",
            "hangar trace runs/new --against runs/old --budget hangs=0",
            "hangar trace toc.xml time-profile.xml potential-hangs.xml",
            "xcrun xctrace export --input Shop.trace --toc > toc.xml",
            "xcrun xctrace export --input Shop.trace --output time-profile.xml --xpath \\\n"
                + #"    '/trace-toc/run[@number="1"]/data/table[@schema="time-profile"]'"#,
        ]
    ) { arguments in
        guard !arguments.operands.isEmpty else {
            throw Failure("name the recording or the exports to read. See hangar trace --help.")
        }
        let request = try TraceRequest(arguments.parameters())
        let reading = try Reading(arguments, paths: arguments.operands)
        guard request.basePaths.isEmpty else {
            let answer = try reading.readRecording(request.comparison)
            try reading.presenter.finish(answer)
            return arguments.exitStatus(after: answer.inputs, gate: answer.gate)
        }
        let answer = try reading.readRecording { try request.trace($0, extent: reading.presenter.layout.extent) }
        try reading.presenter.finish(answer)
        return arguments.exitStatus(after: answer.inputs, gate: answer.gate)
    }
}
