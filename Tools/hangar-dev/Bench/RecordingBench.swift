import Foundation

/// Measures what recording costs, and what the fixes gain in the Landmarks example.
struct RecordingBench {
    private static let subject: String = ".build/release/Subject"
    private static let landmarks: String = ".build/release/Landmarks"

    let folder: String

    func costs() throws -> [Outcome] {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let pairs = PairedRounds(ratios: try figures("recordedLoop"))
        let rate = try samplingRate()
        return [
            Outcome(
                title: "recording, CPU-bound loop at worst", value: pairs.high, unit: "% slower",
                target: .under(3),
                evidence: "\(pairs.median.fixed(2))% in the median of \(pairs.count) pairs of rounds, at "
                    + "\(rate.fixed(0)) Hz; \(try perfCost())"),
            Outcome(
                title: "traceUpdate, not recording", value: try figures("idleUpdates")[0], unit: " ns",
                target: .under(20),
                evidence: "added to each of a million calls, in the best of 20 rounds"),
        ]
    }

    func gains() throws -> [Outcome] {
        let runs = try ["", "all"].map { fixed in
            try (0..<3).map { _ in try landmarks(fixed: fixed) }
        }
        let median: (Int, String) -> Double = {
            runs[$0].compactMap { [key = $1] in $0[key] }.sorted().dropFirst().first ?? .nan
        }
        return [
            Outcome(
                title: "Landmarks, hitch rate once fixed", value: median(1, "Hitch rate"), unit: " ms/s",
                target: .under(5),
                evidence: "beside \(median(0, "Hitch rate").fixed(0)) ms/s broken; medians of 3 runs"),
            Outcome(
                title: "Landmarks, requests refused once fixed", value: median(1, "Requests refused"), unit: "",
                target: .atMost(0), evidence: "beside \(median(0, "Requests refused").fixed(0)) broken"),
        ]
    }

    /// In the last round that was recorded, which is all CPU time.
    private func samplingRate() throws -> Double {
        let times = try String(contentsOfFile: "\(folder)/reports.hangar", encoding: .utf8).split(
            separator: "\n"
        )
        .filter { $0.hasPrefix(#"["sample""#) }.compactMap { Double($0.split(separator: ",")[2]) }
        guard let first = times.min(), let last = times.max(), last > first else {
            throw ToolError("nothing was sampled")
        }
        return Double(times.count - 1) / (last - first) * 1e9
    }

    /// `perf` cannot be turned on and off inside the program, so whole runs take turns.
    private func perfCost() throws -> String {
        let perf = ["perf", "record", "-q", "-g", "-F", "250", "-o", "\(folder)/perf.data", "--"]
        guard (try? figures("lap", under: perf)) != nil else { return "perf does not work here" }
        let ratios = try (0..<15).map { _ in try figures("lap", under: perf)[0] / figures("lap")[0] }.sorted()
        return "perf record -g at 250 Hz, \(((ratios[7] - 1) * 100).fixed(2))% in the median of 15"
    }

    private func figures(_ scene: String, under prefix: [String] = []) throws -> [Double] {
        try Interruption.check()
        let lines = try Subprocess(prefix + [Self.subject, "\(folder)/reports", scene, "--run-loop"]).lines
        guard case let figures = lines.compactMap({ Double($0) }), !figures.isEmpty else {
            throw ToolError("the scene \(scene) said \(lines)")
        }
        return figures
    }

    /// The figures that it prints, by their labels.
    private func landmarks(fixed: String) throws -> [String: Double] {
        try Interruption.check()
        var figures: [String: Double] = [:]
        for line in try Subprocess([Self.landmarks, "--folder", folder, "--fixed", fixed]).lines {
            let parts = line.split(separator: ": ")
            figures[String(parts[0])] = parts.last.flatMap { Double($0.prefix { $0 != " " }) }
        }
        return figures
    }
}
