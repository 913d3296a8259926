import HangarAnswers
import HangarFormats
import HangarModel

/// Writes stacks in the format of another viewer.
package struct ProfileExport: Codable, Equatable, Sendable {
    package enum Format: String, Codable, CaseIterable, Sendable { case folded, speedscope, pprof, perfetto }

    package let format: Format
    /// The program and its version, for the formats that name it.
    private let exporter: String

    package init(_ format: Format, exporter: String) {
        self.format = format
        self.exporter = exporter
    }

    /// Returns what the reader should know beside it.
    package func write(_ answer: StacksAnswer, isFiltered: Bool, to write: @escaping ([UInt8]) -> Void) throws
        -> [String]
    {
        let all = ExportedProfile.all(in: answer.tables, printable: \.printable)
        guard let first = all.first else {
            let reason: String =
                if !answer.tables.isEmpty {
                    "these events state no duration or size to weigh their stacks by."
                } else if isFiltered {
                    "no hang, crash or other event passes the filters."
                } else {
                    "these reports have no hang, crash or other event, and metric payloads have no stacks."
                }
            throw RequestError(.notFound, "nothing to export: \(reason)", inputs: answer.inputs)
        }
        switch format {
        case .folded: try FoldedStacks.write(first) { write(Array($0.utf8)) }
        case .speedscope: try Speedscope.write(all, exporter: exporter) { write(Array($0.utf8)) }
        case .pprof: write(try Pprof.bytes(of: all))
        case .perfetto: try Perfetto.write(Timeline(flameGraphsOf: all), printable: \.printable) { write(Array($0)) }
        }
        return format == .folded ? [Self.foldedNote(on: first, leftOut: all.dropFirst())] : []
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
}
