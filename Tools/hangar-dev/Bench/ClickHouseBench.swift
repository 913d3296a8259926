import Foundation

/// Measures ClickHouse stores. The one target is for the bytes that a server sends, beside those for a tenth of the payloads.
struct ClickHouseBench {
    private static let uploads: Int = 30_000

    let hangar: String

    /// The servers are those of `scripts/with-clickhouse.sh`. Returns whether every target was met.
    func run() throws -> Bool {
        guard let servers = ProcessInfo.processInfo.environment["HANGAR_TEST_SERVERS"]?.split(separator: " "),
            servers.count == 2
        else { throw ToolError("run this with `make bench-clickhouse`") }
        let scratch = scratchPath()
        defer { try? FileManager.default.removeItem(atPath: scratch) }
        Interruption.catchSignals()
        setenv("XDG_CACHE_HOME", scratch, 1)
        let build = try LargeAppBuild(in: "\(scratch)/app")
        let fleets = try [100_000, 1_000_000].map {
            try FleetFolder(metrics: $0, diagnostics: $0 / 10, of: build, to: "\(scratch)/\($0)")
        }
        let places = [
            ("18.16, two shards", "http://\(servers[0])/two_"),
            ("chdb", "http://\(servers[1])/current_"),
        ]
        var passes = true
        for (title, place) in places {
            let outcomes = try measure(fleets, at: place, title: title)
            for outcome in outcomes { Console.result(outcome.text) }
            passes = passes && outcomes.allSatisfy(\.passes)
        }
        return passes
    }

    private func measure(_ fleets: [FleetFolder], at place: String, title: String) throws -> [Outcome] {
        let bench = StoreBench(hangar: hangar)
        let stores = fleets.map { "\(place)\($0.payloadCount)" }
        for (fleet, store) in zip(fleets, stores) {
            let seconds = try bench.run(["ingest", fleet.reports, "--symbols", fleet.symbols, "--store", store]).seconds
            Console.result("\(title): \(fleet.payloadCount) payloads are ingested in \(seconds.fixed(1)) s")
        }
        let rate = try ServeBench(hangar: hangar).rate(
            of: Self.uploads, from: fleets[0].reports, into: place + "uploads")
        Console.result("\(title): \(rate.fixed(0)) uploads a second")
        let questions = [
            ["report"], ["report", "--since", "2025-12-05", "--until", "2025-12-05"], ["compare", "3.30.0", "3.31.0"],
            ["trend"],
        ]
        return try questions.map { question in
            let runs = try stores.map { store in
                let before = try Self.bytesOnLoopback()
                let seconds = try bench.run(question + ["--store", store]).seconds
                return (seconds: seconds, megabytes: Double(try Self.bytesOnLoopback() - before) / 1e6)
            }
            let name = "\(title): \(question.joined(separator: " "))"
            Console.result("\(name) takes \(runs.map { $0.seconds.fixed(2) }.joined(separator: " s, and ")) s")
            return Outcome(
                title: "\(name), bytes for ten times the payloads", value: runs[1].megabytes / runs[0].megabytes,
                unit: "x", target: .atMost(2),
                evidence: "\(runs[0].megabytes.fixed(2)) MB, and \(runs[1].megabytes.fixed(2)) MB")
        }
    }

    /// In both directions, since the machine started. Nothing else should be using it.
    private static func bytesOnLoopback() throws -> Int {
        let lines = try String(contentsOfFile: "/proc/net/dev", encoding: .utf8).split(separator: "\n").map {
            $0.split(separator: " ")
        }
        guard let bytes = lines.first(where: { $0.first == "lo:" }).flatMap({ Int($0[1]) }) else {
            throw ToolError("there is no loopback")
        }
        return bytes
    }
}
