import Foundation
import HangarFleet

@main
enum DevTool {
    private static let usage: String = """
        Generates Hangar's sample and runs its benchmarks, from the repository's root.

        hangar-dev bench [NAME...]        measure `hangar`; exit 1 on a miss
            speed                         20,000 hang reports, against JSONDecoder
            growth                        200,000 reports against 20,000
            memory                        peak resident size at 200,000
            ingest                        20,000 hang reports, against `report`
            store                         1,100,000 payloads, against the files
            releases                      50,000 hangs in 300 releases, against one
            arrays                        a collector that is sent large gzipped arrays
            repo                          `cause --repo`, against `git log`
            envelopes                     a collector that is sent the same hangs as Sentry's envelopes
            trace                         1 GB Instruments exports, against xmllint
            kit                           list changes, cache hits and thumbnails
            monitor                       a monitored program, against itself unmonitored
            serve                         20,000 uploads, against `ingest`; then a steady load
            recording                     a recorded program, beside perf; traceUpdate when idle
            landmarks                     the example, fixed against broken
            --soak SECONDS                the length of serve's load, in place of 30
            --files N                     a trial with N in place of 20,000
            --hangar PATH                 in place of .build/release/hangar
        hangar-dev clickhouse             measure its stores (for make bench-clickhouse)
        hangar-dev hangs N FOLDER [--pretty]
                                          write N of those reports, for profiling
        hangar-dev fleet N RELEASES FOLDER
                                          write the large fleet with N metric payloads
        hangar-dev decode FOLDER          run the JSONDecoder baseline on them
        hangar-dev table NAME BYTES FILE  write a time-profile or swiftui-updates export
        hangar-dev sites BUILDS FILE      find the sample's marked lines (for sample.sh)
        hangar-dev sample SITES FOLDER    write the sample's reports (for sample.sh)
        """

    static func main() {
        do {
            try run(CommandLine.arguments.dropFirst().first, Array(CommandLine.arguments.dropFirst(2)))
        } catch {
            Console.note("hangar-dev: \(error)")
            exit(2)
        }
    }

    private static func run(_ command: String?, _ operands: [String]) throws {
        if CommandLine.arguments.contains("--help") { return Console.result(usage) }
        switch (command, operands.count) {
        case ("bench", _):
            if try !Bench.run(BenchOptions(operands)) { exit(1) }
        case ("clickhouse", 0):
            if try !ClickHouseBench(hangar: BenchOptions([]).hangar).run() { exit(1) }
        case ("fleet", 3):
            let (metrics, releases) = try (BenchOptions.fileCount(operands[0]), BenchOptions.fileCount(operands[1]))
            _ = try FleetFolder(
                metrics: metrics, diagnostics: metrics / 10, releases: releases,
                of: LargeAppBuild(in: "\(operands[2])/app"), to: operands[2])
        case ("hangs", 2):
            try writeHangs(count: operands[0], .minified, to: operands[1])
        case ("hangs", 3) where operands[2] == "--pretty":
            try writeHangs(count: operands[0], .pretty, to: operands[1])
        case ("table", 3):
            guard let export = GeneratedExport(rawValue: operands[0]),
                let bytes = Int(operands[1])
            else {
                throw ToolError("table takes time-profile or swiftui-updates, a size in bytes and a path")
            }
            Console.result(String(try export.write(bytes: bytes, to: operands[2])))
        case ("decode", 1):
            Console.result(String(try DecoderBaseline.decodeFiles(in: operands[0])))
        case ("sites", 2):
            try writeSites(ofBuildsIn: operands[0], to: operands[1])
        case ("sample", 2):
            try SampleWriter.write(to: operands[1], sitesFile: operands[0])
        default:
            throw ToolError("wrong usage\n\n\(usage)")
        }
    }

    private static func writeHangs(count: String, _ spelling: JSONWriter.Spelling, to path: String) throws {
        let folder = try HangFolder(writing: BenchOptions.fileCount(count), spelling, to: path)
        Console.note("Wrote \(folder.fileCount) generated hang reports, \(folder.byteCount / 1_000_000) MB, to \(path)")
    }

    private static func writeSites(ofBuildsIn folder: String, to path: String) throws {
        let builds = try SampleRelease.all.map {
            let finder = SiteFinder(folder: "\(folder)/\($0.version)")
            return try Build(version: $0.version, number: $0.number, uuid: finder.uuid(), sites: finder.sites())
        }
        try writeJSON(builds, to: path)
    }
}
