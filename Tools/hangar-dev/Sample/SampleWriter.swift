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

    private mutating func writeReports(of release: SampleRelease, build: Build) throws -> Planted.Release {
        var generator = try DiagnosticGenerator(
            build: build, mix: release.mix, method: .quota, variety: .low, seed: release.seed)
        var days: [DeviceDay] = []
        release.cohort.forEachDay { days.append($0) }
        // Like next to like, since gzip looks back only 32 kB.
        days.sort { $0.device.system.rawValue < $1.device.system.rawValue }
        let diagnostics = days.flatMap { generator.diagnostics(on: $0) }

        var json = JSONWriter(.minified)
        for day in days { MetricPayload(day, build: build).write(to: &json) }
        try Data(json.bytes).write(to: URL(filePath: "\(folder)/reports/generated-\(build.version)-metrics.jsonl"))
        json.removeAll()
        for diagnostic in diagnostics {
            DiagnosticPayload(diagnostic, build: build).write(to: &json)
            tally.add(diagnostic)
        }
        try Data(json.bytes).write(to: URL(filePath: "\(folder)/reports/generated-\(build.version)-diagnostics.jsonl"))

        return Planted.Release(
            version: build.version, build: build.number, payloads: days.count, diagnostics: diagnostics.count,
            meanHangRate: days.map(\.hangSeconds).reduce(0, +) / days.map(\.foregroundHours).reduce(0, +))
    }
}
