import HangarAnalysis
import HangarModel

/// Prometheus's text format, version 0.0.4.
package struct Exposition {
    package enum MetricType: String { case counter, gauge }

    package typealias Sample = (labels: [(name: String, value: String)], value: Double)

    /// Anyone with the upload token can make up releases, and each is some dozens of series.
    private static let releaseLimit: Int = 200

    package private(set) var text: String = ""

    package init() {}

    package mutating func add(_ name: String, _ type: MetricType, _ help: String, _ value: Double) {
        add(name, type, help, [([], value)])
    }

    package mutating func add(_ name: String, _ type: MetricType, _ help: String, _ samples: [Sample]) {
        guard !samples.isEmpty else { return }
        text += "# HELP hangar_\(name) \(help)\n# TYPE hangar_\(name) \(type.rawValue)\n"
        var seen: Set<String> = []
        for sample in samples where sample.value.isFinite {
            let labels = sample.labels.map { "\($0)=\"\(Self.escaped($1))\"" }.joined(separator: ",")
            guard seen.insert(labels).inserted else { continue }
            text += "hangar_\(name)\(labels.isEmpty ? "" : "{\(labels)}") \(sample.value.json.text())\n"
        }
    }

    /// `all` are in a summary's order. What is unknown has no sample.
    package mutating func add(releases all: [ReleaseSummary]) {
        let real = all.filter { !$0.release.isSimulated }
        let shown = Self.newest(Self.releaseLimit, of: real)
        add(
            "releases_omitted", .gauge, "Releases left out for being the oldest.",
            Double(real.count - shown.count))
        add("release_payloads", .gauge, "Metric payloads.", shown.map { ($0.labels, Double($0.payloads)) })
        for metric in Metric.allCases {
            guard let (name, help) = metric.traits.gauge else { continue }
            let samples = shown.flatMap { entry -> [Sample] in
                guard let value = entry.metrics[metric] else { return [] }
                return [("p50", value.p50), ("p90", value.p90), ("mean", value.mean)].map {
                    (entry.labels + [("statistic", $0)], $1)
                }
            }
            add("release_\(name)", .gauge, help, samples)
        }
        let exits = shown.flatMap { entry in
            Visibility.allCases.flatMap { side in
                entry.exits[side, default: []].compactMap { exit -> Sample? in
                    exit.perForegroundHour.map {
                        (entry.labels + [("state", side.rawValue), ("reason", exit.reason.rawValue)], $0)
                    }
                }
            }
        }
        add("release_exit_rate", .gauge, "Exits for each foreground hour.", exits)
    }

    /// The findings that still hold. An incident that has ended, and an improvement, are not open.
    package mutating func add(findings all: [Finding]) {
        let shapes = Finding.Shape.allCases.filter { !$0.isGoodNews }
        let open = all.filter(\.isOpen)
        add(
            "open_findings", .gauge, "Open findings, by type.",
            shapes.map { shape in ([("type", shape.rawValue)], Double(open.count { $0.shape == shape })) })
        let samples = open.prefix(Self.releaseLimit).map { finding -> Sample in
            let release = finding.releases?.candidate
            let labels = [
                ("type", finding.shape.rawValue), ("app", finding.owner.app ?? ""), ("version", release?.version ?? ""),
                ("build", release?.build ?? ""), ("metric", finding.measure?.name ?? ""),
                ("slice", finding.incident?.slice?.value ?? ""), ("cause", finding.suspects.first?.cause.id ?? ""),
            ]
            return (labels, 1)
        }
        add("finding", .gauge, "1 for each open finding.", samples)
    }

    /// Every app's newest release, then every app's second newest, and so on. Apps with more payloads go first, and test
    /// builds after the fleet's.
    private static func newest(_ limit: Int, of releases: [ReleaseSummary]) -> [ReleaseSummary] {
        let owners = Dictionary(grouping: releases, by: \.release.owner).values
        let ranked = owners.flatMap { own in
            let payloads = own.reduce(0) { $0 + $1.payloads }
            return own.reversed().enumerated().map { age, entry in
                (rank: (age, entry.release.isFleet ? 0 : 1, -payloads, entry.release), entry: entry)
            }
        }
        return ranked.sorted { $0.rank < $1.rank }.prefix(limit).map(\.entry)
    }

    /// `printable` has spelled out any line break.
    private static func escaped(_ value: String) -> String {
        value.clipped(to: 200).printable.unicodeScalars.map { $0 == "\\" || $0 == "\"" ? "\\\($0)" : String($0) }
            .joined()
    }
}

extension ReleaseSummary {
    fileprivate var labels: [(name: String, value: String)] {
        [
            ("app", release.app ?? ""), ("version", release.version ?? ""), ("build", release.build ?? ""),
            ("source", source.rawValue),
        ] + (release.channel == .appStore ? [] : [("channel", release.channel.rawValue)])
    }
}
