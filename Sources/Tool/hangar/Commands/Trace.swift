import HangarAnswers
import HangarModel
import HangarPipeline
import HangarRender

extension Command {
    static let trace = Command(
        name: "trace", operands: "PATH...", summary: "One recording: hangs, hitches, thread states and updates.",
        details:
            "It reads a recording that the monitor made, or the XML that xctrace export writes, and joins the tables of one run. Export the table of "
            + "contents, and one table a file. It uses \(Recording.Part.allCases.map { $0.schemas[0] }.joined(separator: ", ")) "
            + "and their variants. A path may also be a folder, a gzip, zip or tar file, or - for standard input.",
        options: [.symbols, .store, .formatWithPages, .output, .all, .strict] + Option.ownership,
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
        let reading = try Reading(arguments, paths: arguments.operands)
        let answer = try reading.readRecording { try $0.trace(extent: reading.presenter.layout.extent) }
        try reading.presenter.finish(answer)
        return reading.status(answer.inputs)
    }
}
