import Foundation

/// Measures the collector on loopback, one payload a request. The clients share its cores.
struct ServeBench {
    /// Enough to fill SQLite's cache and the allocator's arenas, which grow until then.
    private static let warmUp: Int = 150_000
    private static let soakRate: Int = 1000

    let hangar: String

    /// Against `hangar ingest` on the same files.
    func speed(on folder: String, rounds: Int) throws -> Outcome {
        let payloads = try Self.files(in: folder)
        var best: (ingest: Double, kept: Double, fresh: Double) = (.infinity, .infinity, .infinity)
        for _ in 0..<rounds {
            let store = scratchPath()
            defer { try? FileManager.default.removeItem(atPath: store) }
            best.ingest = min(best.ingest, try Subprocess([hangar, "ingest", folder, "--store", store]).seconds)
            best.kept = min(best.kept, try seconds(toUpload: payloads, reconnects: false))
            best.fresh = min(best.fresh, try seconds(toUpload: payloads, reconnects: true))
        }
        let rate: (Double) -> String = { (Double(payloads.count) / $0).fixed(0) }
        return Outcome(
            title: "uploads, of ingest's rate", value: best.ingest / best.kept * 100, unit: "%",
            target: .atLeast(100 / 3),
            evidence: "\(payloads.count) hang reports, \(Load.clients) clients: \(rate(best.kept)) a second, or "
                + "\(rate(best.fresh)) with a connection for each; ingest \(rate(best.ingest))")
    }

    /// The same hangs as Sentry's envelopes, against `/v1/reports`.
    func envelopes(of folder: String, rounds: Int) throws -> [Outcome] {
        let payloads = try Self.files(in: folder)
        let envelopes = try payloads.enumerated().map { try GeneratedEnvelope.data(of: $1, number: $0) }
        var best: (reports: Double, envelopes: Double) = (.infinity, .infinity)
        var megabytes: Double = 0
        for _ in 0..<rounds {
            best.reports = min(best.reports, try seconds(toUpload: payloads, reconnects: false))
            let collector = try RunningCollector(hangar: hangar)
            let time = try ContinuousClock().measure {
                try Load(port: collector.port, path: "/api/1/envelope/", numbers: envelopes.indices) { envelopes[$0] }
                    .wait()
            }
            try collector.check(holds: envelopes.count)
            best.envelopes = min(best.envelopes, time / .seconds(1))
            megabytes = max(megabytes, try collector.megabytes("VmHWM"))
        }
        let rate: (Double) -> String = { (Double(payloads.count) / $0).fixed(0) }
        let size: ([Data]) -> Int = { $0.reduce(0) { $0 + $1.count } / $0.count }
        return [
            Outcome(
                title: "envelopes, of the rate of reports", value: best.reports / best.envelopes * 100, unit: "%",
                target: .atLeast(50),
                evidence:
                    "\(payloads.count) hangs: \(rate(best.envelopes)) envelopes of \(size(envelopes)) bytes a second, "
                    + "against \(rate(best.reports)) reports of \(size(payloads))"),
            Outcome(
                title: "collector's memory, under envelopes", value: megabytes, unit: " MB", target: .under(200),
                evidence: "the peak of \(rounds) rounds, with \(Load.clients) clients"),
        ]
    }

    /// A fleet's mix of payloads: at full speed, and then at a steady rate.
    func soak(on folder: String, seconds: Int) throws -> [Outcome] {
        let payload = try Self.mix(in: folder)
        let collector = try RunningCollector(hangar: hangar)
        let warming = try ContinuousClock().measure {
            try Load(port: collector.port, numbers: 0..<Self.warmUp, payload: payload).wait()
        }
        let cpu = try collector.cpuSeconds()
        let total = Self.warmUp + seconds * Self.soakRate
        let start: ContinuousClock.Instant = .now
        let load = Load(
            port: collector.port, numbers: Self.warmUp..<total, perSecond: Double(Self.soakRate), payload: payload)
        var sizes: [Double] = []
        repeat { sizes.append(try collector.megabytes("VmRSS")) } while try !load.wait(until: .now() + 0.5)
        let length = (.now - start) / .seconds(1)
        try collector.check(holds: total)
        let ends = [sizes.prefix(sizes.count / 3), sizes.suffix(sizes.count / 3)].map { $0.max() ?? 0 }
        let bytes =
            try FileManager.default.attributesOfItem(atPath: "\(collector.store)/hangar.sqlite")[.size] as? Int ?? 0
        return [
            Outcome(
                title: "collector's memory", value: try collector.megabytes("VmHWM"), unit: " MB", target: .under(200),
                evidence:
                    "\(Self.warmUp) mixed payloads at \((Double(Self.warmUp) / (warming / .seconds(1))).fixed(0)) a second and "
                    + "\((cpu / Double(Self.warmUp) * 1e6).fixed(0)) µs of CPU each; \(bytes / total) bytes each in the store"
            ),
            Outcome(
                title: "its growth under a steady load", value: (ends[1] / ends[0] - 1) * 100, unit: "%",
                target: .under(5),
                evidence:
                    "\(total - Self.warmUp) more in \(length.fixed(0)) s: at most \(ends[0].fixed(1)) MB in the first third, "
                    + "and \(ends[1].fixed(1)) MB in the last"),
        ]
    }

    /// Eight clients at once each send a gzipped array that unpacks to nearly the collector's limit of 64 MB.
    func arrays(from fleet: FleetFolder) throws -> Outcome {
        let collector = try RunningCollector(hangar: hangar)
        let script = #"""
            cd "$0"
            cat *.jsonl | split --line-bytes=66000000 - part-
            for part in $(ls part-* | head -8); do
                cat $part >> sent
                { echo '['; sed '$!s/$/,/' $part; echo ']'; } | gzip -1 > $part.gz
            done
            ls part-*.gz | xargs -P 8 -I % curl -fsS -o /dev/null --retry 20 -H "Authorization: Bearer $2" --data-binary @% "$1/v1/reports"
            wc -l < sent
            """#
        let sent = try Subprocess([
            "sh", "-ec", script, fleet.reports, "http://127.0.0.1:\(collector.port)", RunningCollector.token,
        ])
        let count = sent.lines.first.flatMap { Int($0) } ?? -1
        try collector.check(holds: count)
        return Outcome(
            title: "collector's memory, under gzipped arrays", value: try collector.megabytes("VmHWM"), unit: " MB",
            target: .under(200),
            evidence: "8 arrays of 66 MB at once, with \(count) payloads in all")
    }

    /// Uploads a second, of a fleet's mix.
    func rate(of count: Int, from folder: String, into store: String) throws -> Double {
        let payload = try Self.mix(in: folder)
        let collector = try RunningCollector(hangar: hangar, store: store)
        let time = try ContinuousClock().measure {
            try Load(port: collector.port, numbers: 0..<count, payload: payload).wait()
        }
        try collector.check(holds: count)
        return Double(count) / (time / .seconds(1))
    }

    /// The payload of each number. An added member makes each one distinct. It is named as Apple's sections are, because a
    /// member that a pipeline adds does not tell two payloads apart.
    private static func mix(in folder: String) throws -> @Sendable (Int) -> Data {
        let lines = try files(in: folder).flatMap { $0.split(separator: UInt8(ascii: "\n")) }
        let opening = Data(#""payload":{"#.utf8)
        return { number in
            var line = lines[number * 7919 % lines.count]
            line.insert(
                contentsOf: #""generatedMetrics":\#(number),"#.utf8,
                at: line.range(of: opening)?.upperBound ?? line.endIndex)
            return line
        }
    }

    private func seconds(toUpload payloads: [Data], reconnects: Bool) throws -> Double {
        let collector = try RunningCollector(hangar: hangar)
        let time = try ContinuousClock().measure {
            try Load(port: collector.port, numbers: payloads.indices, reconnects: reconnects) { payloads[$0] }.wait()
        }
        try collector.check(holds: payloads.count)
        return time / .seconds(1)
    }

    private static func files(in folder: String) throws -> [Data] {
        try FileManager.default.contentsOfDirectory(atPath: folder).sorted().map {
            try Data(contentsOf: URL(fileURLWithPath: "\(folder)/\($0)"))
        }
    }
}
