import Foundation
import HangarAnswers
import HangarFiles
import HangarModel
import HangarRender

extension Command {
    static let mcp = Command(
        name: "mcp", operands: "[PATH...]", summary: "The answers as read-only tools for a coding agent.",
        details:
            "It speaks the Model Context Protocol on standard input and output, until its input ends. The tools read these "
            + "paths or, with none, the store or the collector. An answer has 24,000 bytes at most, and is marked as data.",
        options: [.symbols, .store, .server, .repo] + Option.ownership + Option.envelopeKeys,
        examples: [
            "hangar mcp --repo .", "hangar mcp --server https://hangar.example.com --repo .",
            "hangar mcp payloads/ --symbols dSYMs/",
        ]
    ) { arguments in
        try requireFiles(arguments.operands)
        // With a collector, the symbols are for traces alone.
        var reports = try Reports(
            arguments.has(.server) ? arguments.without(.symbols) : arguments, paths: arguments.operands)
        reports.takesCollectorsCode = true
        let server = MCPServer(tools: tools(on: reports, arguments) + [traceTool(arguments)], version: Help.version)
        while let line = readLine() {
            guard !line.allSatisfy(\.isWhitespace), let reply = server.reply(to: line) else { continue }
            try Output().finish(reply + "\n")
        }
        return .done
    }

    private static func tools(on reports: Reports, _ arguments: Arguments) -> [MCPTool] {
        func tool(
            _ name: String, _ subject: Job.Subject, _ description: String,
            operands: KeyValuePairs<String, String> = [:],
            parameters: [Parameter]
        ) -> MCPTool {
            MCPTool(
                name: name, description: description, operands: operands,
                parameters: parameters.filter { !Parameter.ownership.contains($0) }
            ) { given in
                var items = given.merging(arguments.items()) { own, _ in own }
                if subject == .events { items["limit"] = [eventLimit(asked: given["limit"]?.last)] }
                var job = Job(subject, items: items, layout: Layout(.text))
                job.prefix = ""
                var bytes: [UInt8] = []
                var rejected = 0
                _ = try reports.run(job, noting: { rejected = $0.rejected.count }, write: { bytes += $0 })
                return (rejected > 0 ? "Left out: \(Format.count(rejected, "input")) that could not be read.\n\n" : "")
                    + String(decoding: bytes, as: UTF8.self)
            }
        }
        let release = "A version, a build such as 2.1.0+210, latest or previous."
        return [
            tool(
                "status", .init(.status), "What got worse, since when, and whether a release did it. Start here.",
                parameters: View.status.parameters),
            tool(
                "causes", .init(.report),
                "Each release's rates, and the functions behind hangs and crashes, ranked, with their ids.",
                parameters: View.report.parameters),
            tool(
                "cause", .init(.cause),
                "One cause: its callers, advice and state and, with a repository, its source, owners and likeliest commits.",
                operands: ["id": "The cause's id, or its first 6 digits."], parameters: View.cause.parameters),
            tool(
                "events", .events, "The newest single hangs or crashes with their stacks: 3, or up to 20 with limit.",
                parameters: EventsRequest.parameters),
            tool(
                "compare", .init(.comparison), "Whether the candidate release is worse than the base, and why.",
                operands: ["base": release, "candidate": release], parameters: View.comparison.parameters),
            tool(
                "marks", .init(.marks),
                "The causes that are marked as fixed or ignored, and whether each fix is confirmed.",
                parameters: View.marks.parameters),
        ]
    }

    /// Text that is no number is passed on, for the request to refuse.
    private static func eventLimit(asked text: String?) -> String {
        guard let text else { return "3" }
        guard let number = Int(text) else { return text }
        return String(min(number, 20))
    }

    private static func traceTool(_ arguments: Arguments) -> MCPTool {
        MCPTool(
            name: "trace",
            description:
                "One run on this machine, from Hangar, Instruments or another profiler: its hangs, hitches, updates and time.",
            operands: ["paths": "The recording, or the exports of one run."],
            parameters: [Parameter(Option.symbols)]
        ) { items in
            let paths = items["paths"] ?? []
            try requireFiles(paths + items["symbols", default: []])
            let own = arguments.without(.server).adding(items["symbols"] ?? [], to: .symbols)
            let query = try Reports(own, paths: paths).query(ownership: own.parameters())
            let answer = try TraceRequest(Parameters(prefix: "") { _ in [] }).trace(query, extent: .brief)
            guard answer.inputs.read > 0 else {
                let reason = answer.inputs.rejected.first.map { " \($0.path) \($0.reason)." } ?? ""
                throw Failure("found no recording or Instruments export to read.\(reason)")
            }
            return String(decoding: Layout(.text).bytes(of: answer), as: UTF8.self)
        }
    }

    /// Standard input is the protocol's, and a pipe could wait for ever.
    private static func requireFiles(_ paths: [String]) throws {
        guard let path = paths.first(where: { !FileListing.canBeReadAgain($0) }) else { return }
        throw Failure("\(path) is no file or folder.")
    }
}

extension Parameter {
    fileprivate init(_ option: Option) { self.init(named: option.name, placeholder: option.value, help: option.help) }
}
