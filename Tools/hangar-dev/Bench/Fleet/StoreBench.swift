import Foundation

/// Measures a store against reading the same files. The store is on disk, so that its commits cost what they do.
struct StoreBench {
    let hangar: String

    /// Against `report` on the files, in turns. The last store is left in place.
    func ingest(_ folder: String, symbols: String, title: String, into store: String, rounds: Int) throws -> Outcome {
        var reading: [Subprocess] = []
        var storing: [Subprocess] = []
        for _ in 0..<rounds {
            try? FileManager.default.removeItem(atPath: store)
            reading.append(try run(["report", folder, "--symbols", symbols]))
            storing.append(try run(["ingest", folder, "--symbols", symbols, "--store", store]))
        }
        let bytes = try FileManager.default.attributesOfItem(atPath: "\(store)/hangar.sqlite")[.size] as? Int ?? 0
        return Outcome(
            title: title, value: storing.bestSeconds / reading.bestSeconds, unit: "x", target: .atMost(4),
            evidence:
                "into \(bytes / 1_000_000) MB: ingest \(storing.bestSeconds.fixed(2)) s and \(storing.worstMegabytes.fixed(0)) MB, "
                + "report \(reading.bestSeconds.fixed(2)) s and \(reading.worstMegabytes.fixed(0)) MB")
    }

    /// `small` has a tenth of the payloads, over the same days. The files are read once for each question, which takes long
    /// enough to even out a busy spell, and their answer must be the store's.
    func questions(about large: FleetFolder, small: FleetFolder, in stores: String, record: (Outcome) -> Void) throws {
        let largeStore = "\(stores)/large"
        let smallStore = "\(stores)/small"
        _ = try run(["ingest", small.reports, "--symbols", small.symbols, "--store", smallStore])
        let title = "ingest, \(large.payloadCount) payloads of \(large.byteCount / 1_000_000) MB"
        record(try ingest(large.reports, symbols: large.symbols, title: title, into: largeStore, rounds: 1))
        var peak = 0.0
        for question in try FleetQuestions.all(about: largeStore, hangar: hangar) {
            let name = question.joined(separator: " ")
            let files = try run(question + [large.reports, "--symbols", large.symbols])
            let stored = try (0..<5).map { _ in try run(question + ["--store", largeStore]) }
            let tenth = try (0..<5).map { _ in try run(question + ["--store", smallStore]) }
            guard stored[0].output == files.output else {
                throw ToolError("the store's \(name) differs from the files'")
            }
            peak = max(peak, stored.worstMegabytes)
            record(
                Outcome(
                    title: "\(name), from the store", value: files.seconds / stored.bestSeconds, unit: "x",
                    target: .atLeast(50),
                    evidence:
                        "store \(stored.bestSeconds.fixed(2)) s and \(stored.worstMegabytes.fixed(0)) MB, files \(files.seconds.fixed(1)) s"
                ))
            record(
                Outcome(
                    title: "\(name), on ten times the payloads", value: stored.bestSeconds / tenth.bestSeconds,
                    unit: "x", target: .atMost(3),
                    evidence: "\(tenth.bestSeconds.fixed(2)) s on \(small.payloadCount)"))
        }
        for outcome in try pages(of: largeStore) { record(outcome) }
        record(
            Outcome(
                title: "memory, from the store", value: peak, unit: " MB", target: .under(300),
                evidence: "the most for any question"))
    }

    /// The status, and each page as a file, beside an unfiltered report on the same store.
    func pages(of store: String) throws -> [Outcome] {
        let report = try (0..<5).map { _ in try run(["report", "--store", store]) }.bestSeconds
        let cause = try FleetQuestions.all(about: store, hangar: hangar).first { $0[0] == "cause" } ?? []
        let pages = [["status"], ["trend"], ["report"], cause, ["compare", "3.30.0", "3.31.0"], ["show"]]
        return try ([(["status"], "json")] + pages.map { ($0, "html") }).map { question, format in
            let runs = try (0..<3).map { _ in try run(question + ["--store", store], format: format) }
            return Outcome(
                title: "\(question[0]) as \(format), against a report", value: runs.bestSeconds / report, unit: "x",
                target: .atMost(3),
                evidence:
                    "\(runs.bestSeconds.fixed(2)) s and \(runs.worstMegabytes.fixed(0)) MB, report \(report.fixed(2)) s"
            )
        }
    }

    /// A comparison that finds the candidate worse has done its work too.
    func run(_ arguments: [String], format: String = "json") throws -> Subprocess {
        try Interruption.check()
        return try Subprocess([hangar] + arguments + ["--format", format], statuses: [0, 1])
    }
}
