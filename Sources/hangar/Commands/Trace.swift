import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender

extension Command {
    static let trace: Command = Command(
        name: "trace", operands: "PATH...", summary: "One recording: hangs, hitches, thread states and updates.",
        details:
            "It reads a recording that the monitor made, or the XML that xctrace export writes, and joins the tables of one run. Export the table of "
            + "contents, and one table a file. It uses \(Recording.Part.allCases.map { $0.schemas[0] }.joined(separator: ", ")) "
            + "and their variants. A path may also be a folder, a gzip, zip or tar file, or - for standard input.",
        options: [.symbols, .store, .formatWithPages, .output, .all, .strict, .mine, .notMine],
        examples: [
            "hangar trace run.hangar --symbols .build/release/Shop",
            "hangar trace run.hangar --symbols Shop --format html -o run.html",
            "hangar trace toc.xml time-profile.xml potential-hangs.xml",
            "hangar trace exports.zip --symbols Shop.app.dSYM --format json",
            "xcrun xctrace export --input Shop.trace --toc > toc.xml",
            "xcrun xctrace export --input Shop.trace --output time-profile.xml --xpath \\\n"
                + #"    '/trace-toc/run[@number="1"]/data/table[@schema="time-profile"]'"#,
        ]
    ) { arguments in
        guard !arguments.operands.isEmpty else {
            throw Failure("name the recording or the exports to read. See hangar trace --help.")
        }
        let reading: Reading = try Reading(arguments, paths: arguments.operands)
        let ((trace, chart), inputs): ((TraceSummary, TraceChart?), Inputs) = try reading.trace { recording, table in
            let fold: Fold = reading.query.fold(recording, table: table)
            let trace: TraceSummary = TraceSummary(recording, fold: fold, table: table)
            return (trace, reading.presenter.format == .html ? TraceChart(trace, table: table) : nil)
        }
        try reading.presenter.finish(
            page: .trace(trace, inputs: inputs, showsAll: reading.showsAll), json: .trace(trace, inputs: inputs),
            html: chart.map { HTML.trace(trace, chart: $0, inputs: inputs) })
        return reading.status(inputs)
    }
}

extension Reading {
    /// Throws if nothing could be read.
    func trace<Result>(_ analyse: (Recording, SiteTable) -> Result) throws -> (result: Result, inputs: Inputs) {
        let progress: ProgressLine = ProgressLine()
        defer { progress.clear() }
        let found: (result: Result, inputs: Inputs) = try query.trace(
            progress: { bytes in progress.show("Read \(Format.count(bytes / 1_000_000)) MB") }, analyse)
        progress.clear()
        Console.account(for: found.inputs, showsAll: showsAll)
        guard found.inputs.read > 0 else {
            throw Failure(
                "found no recording or Instruments export to read. For reports, use hangar report or hangar show.")
        }
        return found
    }
}
