import Foundation

/// Measures `hangar trace` on a large export, against a parser that does nothing with what it reads.
struct TraceBench {
    private struct Trace: Decodable {
        struct Counted: Decodable {
            let count: Int
        }

        struct Cause: Decodable {
            let function: String
        }

        let samples: Int?
        let updates: [Counted]?
        let causes: [Cause]
    }

    let hangar: String
    let folder: String
    let bytes: Int

    /// Each is run once, which takes long enough to even out a busy spell.
    func outcomes(for export: GeneratedExport) throws -> [Outcome] {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let path = "\(folder)/\(export.rawValue).xml"
        defer { try? FileManager.default.removeItem(atPath: path) }
        Console.note("Writing \(bytes / 1_000_000) MB of \(export.rawValue)...")
        // In a process of its own: a program's peak memory starts from that of the one that spawned it.
        let written = try Subprocess([CommandLine.arguments[0], "table", export.rawValue, "\(bytes)", path])
        let rows = written.lines.first.flatMap { Int($0) }
        let baseline = try Subprocess(["xmllint", "--stream", "--noout", path])
        let ours = try Subprocess([hangar, "trace", path, "--format", "json"])
        let trace = try JSONDecoder().decode(Trace.self, from: ours.output)
        let counted = trace.samples ?? trace.updates?.reduce(0) { $0 + $1.count } ?? 0
        guard counted == rows, export == .updates || trace.causes.first?.function.hasPrefix("Type") == true else {
            throw ToolError("hangar counted \(counted) of \(rows ?? 0) rows, or named no cause")
        }
        return [
            Outcome(
                title: "trace, \(export.rawValue)", value: ours.seconds / baseline.seconds, unit: "x",
                target: .atMost(2),
                evidence: "\(counted) rows: hangar \(ours.seconds.fixed(2)) s, xmllint \(baseline.seconds.fixed(2)) s"),
            Outcome(
                title: "memory, \(export.rawValue)", value: Double(ours.peakBytes) / 1_000_000, unit: " MB",
                target: .under(400), evidence: "for \(bytes / 1_000_000) MB of XML"),
        ]
    }
}
