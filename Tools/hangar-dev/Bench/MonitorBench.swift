import Foundation

/// Measures a monitored program beside the same program with the monitor turned off.
struct MonitorBench {
    private struct Report: Decodable {
        struct Event: Decodable {
            let duration: Double
        }

        let date: Double
        let event: Event?
    }

    private static let subject: String = ".build/release/Subject"

    let folder: String

    func outcomes() throws -> [Outcome] {
        // A run loop costs more to wake than an async main.
        let on = try run("rest", "--run-loop")
        let off = try run("rest", "--run-loop", isOn: false)
        let starts = try (0..<15).map { _ in try run("start")[0] * 1000 }.sorted()
        return [
            try slowdown(of: "busy main loop", "loop"),
            try slowdown(of: "server's requests", "requests"),
            Outcome(
                title: "monitor, idle", value: (on[0] - off[0]) * 100, unit: "% of a core", target: .under(0.5),
                evidence: "over 30 s, beside \((off[0] * 100).fixed(2))% without"),
            Outcome(
                title: "monitor, memory", value: (on[1] - off[1]) / 1e6, unit: " MB", target: .under(5),
                evidence: "after a hang, added to \((off[1] / 1e6).fixed(1)) MB resident"),
            Outcome(
                title: "monitor, start", value: starts[starts.count / 2], unit: " ms", target: .under(5),
                evidence: "the median of \(starts.count)"),
            try accuracy(),
        ] + (try idle(loops: 1, seconds: 20)) + (try idle(loops: 64, seconds: 60))
    }

    /// Writes are counted over a whole minute, and once in 10 s at most.
    private func idle(loops: Int, seconds: Int) throws -> [Outcome] {
        let on = try run("calm", "\(loops)", "\(seconds)")
        let off = try run("calm", "\(loops)", "10", isOn: false)
        let wakeUps = Outcome(
            title: "monitor, idle wake-ups with \(loops) watched", value: on[0] - off[0], unit: " a second",
            target: .atMost(20), evidence: "over \(seconds) s, beside \(off[0].fixed(1)) without")
        guard seconds >= 60 else { return [wakeUps] }
        return [
            wakeUps,
            Outcome(
                title: "monitor, idle writes", value: on[1], unit: " a minute", target: .atMost(1), evidence: "likewise"
            ),
            Outcome(
                title: "monitor, memory with \(loops) watched", value: (on[2] - off[2]) / 1e6, unit: " MB",
                target: .under(10), evidence: "after all have hung, added to \((off[2] / 1e6).fixed(1)) MB resident"),
        ]
    }

    /// The top of the interval for the median over pairs of short rounds, so that noise cannot make it pass. Without a run
    /// loop, a busy main actor hops among threads, and that swings by more than the monitor costs.
    private func slowdown(of work: String, _ scene: String) throws -> Outcome {
        let pairs = PairedRounds(ratios: try run(scene, "--run-loop"))
        return Outcome(
            title: "monitor, \(work) at worst", value: pairs.high, unit: "% slower",
            target: .under(1),
            evidence: "\(pairs.median.fixed(2))% in the median of \(pairs.count) pairs of rounds; "
                + "95% interval \(pairs.low.fixed(2))% to \(pairs.high.fixed(2))%")
    }

    /// Stalls of 300 ms and 200 ms in turn. Only the former may be reported.
    private func accuracy() throws -> Outcome {
        let measured = try run("edges").filter { $0 >= 0.25 }
        let reported = try FileManager.default.contentsOfDirectory(atPath: folder).filter {
            $0.hasSuffix(".json")
        }
        .map { try JSONDecoder().decode(Report.self, from: Data(contentsOf: URL(filePath: "\(folder)/\($0)"))) }
        .sorted { $0.date < $1.date }.compactMap(\.event?.duration)
        let error =
            reported.count == measured.count
            ? zip(reported, measured).map { abs($0 - $1) }.max() ?? .infinity : .infinity
        return Outcome(
            title: "monitor, worst length", value: error * 1000, unit: " ms off", target: .atMost(50),
            evidence: "\(reported.count) hangs reported, of \(measured.count) stalls of 300 ms among as many of 200 ms")
    }

    /// The figures that the scene prints.
    private func run(_ scene: String..., isOn: Bool = true) throws -> [Double] {
        try Interruption.check()
        try? FileManager.default.removeItem(atPath: folder)
        let lines = try Subprocess(
            ["env", "HANGAR_MONITOR=\(isOn ? "on" : "off")", Self.subject, folder] + scene
        ).lines
        let figures = lines.compactMap { Double($0) }
        guard figures.count == lines.count, !figures.isEmpty else {
            throw ToolError("the scene \(scene) said \(lines)")
        }
        return figures
    }
}
