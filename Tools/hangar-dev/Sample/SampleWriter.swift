import Foundation
import HangarFleet

/// Writes the sample's reports, as JSON Lines, and the account of what was planted in them.
struct SampleWriter {
    private let folder: String
    private var tally = CauseTally()

    static func write(to folder: String, sitesFile: String) throws {
        try FileManager.default.createDirectory(atPath: "\(folder)/reports", withIntermediateDirectories: true)
        var writer = SampleWriter(folder: folder)
        var releases: [Planted.Release] = []
        var sites: [String: Build.Site] = [:]
        for release in SampleRelease.all {
            let build = try Build(version: release.version, sitesFile: sitesFile)
            releases.append(try writer.writeReports(of: release, build: build))
            sites.merge(build.sites) { $1 }
        }
        try writeJSON(Planted(releases: releases, tally: writer.tally, sites: sites), to: "\(folder)/planted.json")
    }

    /// The screen on which each cause is met.
    private static func screen(of diagnostic: Diagnostic) -> String {
        switch Cause.allCases.max(by: { diagnostic.samples[$0] ?? 0 < diagnostic.samples[$1] ?? 0 }) {
        case .databaseRead: "Orders"
        case .semaphoreWait, .emptyCart: "Checkout"
        case .search: "Search"
        default: "Catalog"
        }
    }

    private static func envelope(for device: Device) -> (install: String, labels: [String: String]) {
        ("generated-\(device.id)", ["plan": device.id % 4 == 0 ? "plus" : "free"])
    }

    private mutating func writeReports(of release: SampleRelease, build: Build) throws -> Planted.Release {
        let fleet = SampleRelease.fleet
        let seed = release.seed
        let slowMix = release.mix.merging([.semaphoreWait: fleet.outage?.addedHangs ?? 0], uniquingKeysWith: +)
        var usual = try DiagnosticGenerator(build: build, mix: release.mix, method: .quota, variety: .low, seed: seed)
        var inOutage = try DiagnosticGenerator(build: build, mix: slowMix, method: .quota, variety: .low, seed: ~seed)
        var own = (0..<fleet.installs).flatMap(fleet.days).filter {
            SampleRelease.all[$0.release].version == release.version
        }
        // Like next to like, since gzip looks back only 32 kB.
        own.sort { $0.facts.device.system.rawValue < $1.facts.device.system.rawValue }
        let days = own.map(\.facts)

        // The system sends only some of the hangs. The search is made slow enough to show in a fleet this small.
        var random = SeededRandom(seed: seed, stream: 1)
        let diagnostics = own.flatMap { day in
            var incidents = day.facts.incidents.filter { $0.kind != .hang || random.chance(0.4) }
            if random.chance(0.08 * Double(day.facts.foregroundSeconds) / 3600) {
                incidents.append(.cpu(seconds: 90, sampledSeconds: 140))
            }
            return day.addedHangs > 0
                ? inOutage.diagnostics(for: incidents, on: day.facts) : usual.diagnostics(for: incidents, on: day.facts)
        }

        var json = JSONWriter(.minified)
        for day in days {
            let (install, labels) = Self.envelope(for: day.device)
            json.envelope(install: install, labels: labels, around: MetricPayload(day, build: build).write)
        }
        try Data(json.bytes).write(to: URL(filePath: "\(folder)/reports/generated-\(build.version)-metrics.jsonl"))
        json.removeAll()
        for diagnostic in diagnostics {
            let (install, plan) = Self.envelope(for: diagnostic.device)
            let labels = plan.merging(["screen": Self.screen(of: diagnostic)]) { $1 }
            json.envelope(install: install, labels: labels, around: DiagnosticPayload(diagnostic, build: build).write)
            tally.add(diagnostic)
        }
        try Data(json.bytes).write(to: URL(filePath: "\(folder)/reports/generated-\(build.version)-diagnostics.jsonl"))

        return Planted.Release(
            version: build.version, build: build.number, payloads: days.count, diagnostics: diagnostics.count,
            meanHangRate: days.map(\.hangSeconds).reduce(0, +) / days.map(\.foregroundHours).reduce(0, +))
    }
}
