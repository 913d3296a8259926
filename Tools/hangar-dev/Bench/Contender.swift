import Foundation

/// A program whose time on a folder is measured. A run counts only if its output shows that it did the work.
enum Contender {
    case hangar(path: String)
    /// In a process of its own, like Hangar, so that both pay for starting and for listing the folder.
    case decoder

    private struct Report: Decodable {
        struct Inputs: Decodable {
            let read: Int
            let duplicates: Int
        }

        struct Cause: Decodable {
            let function: String
        }

        let inputs: Inputs
        let causes: [Cause]
    }

    func run(on folder: HangFolder) throws -> Subprocess {
        try Interruption.check()
        switch self {
        case .hangar(let path):
            let run = try Subprocess([
                path, "report", folder.path, "--symbols", "Sample/dSYMs", "--format", "json",
            ])
            try Self.check(report: run.output, on: folder)
            return run
        case .decoder:
            let run = try Subprocess([CommandLine.arguments[0], "decode", folder.path])
            guard run.lines == ["\(folder.fileCount)"] else {
                throw ToolError("JSONDecoder read \(run.lines.joined()) of \(folder.fileCount) files")
            }
            return run
        }
    }

    private static func check(report json: Data, on folder: HangFolder) throws {
        let report: Report
        do {
            report = try JSONDecoder().decode(Report.self, from: json)
        } catch {
            throw ToolError("hangar's output is not a report: \(error)")
        }
        guard report.inputs.read == folder.fileCount, report.inputs.duplicates == 0 else {
            throw ToolError(
                "hangar read \(report.inputs.read) of \(folder.fileCount) distinct files, "
                    + "and took \(report.inputs.duplicates) for duplicates")
        }
        let unnamed = Set(folder.plantedFunctions).subtracting(report.causes.map(\.function))
        guard unnamed.isEmpty else {
            throw ToolError("hangar's report does not name \(unnamed.sorted().joined(separator: ", "))")
        }
    }
}
