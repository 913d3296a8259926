import Foundation
import HangarFleet

/// The large fleet's reports, and the dSYMs of its releases.
///
/// It is JSON Lines, which Hangar reads faster than a file a payload, so it is the harder baseline for the store.
struct FleetFolder {
    private static let bytesPerFile: Int = 1 << 23

    let reports: String
    let symbols: String
    let payloadCount: Int
    private(set) var byteCount: Int = 0

    /// With no metric payloads, all the diagnostics are hangs.
    init(metrics: Int, diagnostics: Int, releases: Int = 40, of build: LargeAppBuild, to path: String) throws {
        Console.note("Writing \(metrics) metric payloads and \(diagnostics) diagnostics of \(releases) releases...")
        reports = "\(path)/reports"
        symbols = "\(path)/dSYMs"
        payloadCount = metrics + diagnostics
        let fleet = LargeFleet(build.app, releases: releases)
        try build.writeDSYMs(for: fleet.builds, to: symbols)
        try FileManager.default.createDirectory(atPath: reports, withIntermediateDirectories: true)

        var json = JSONWriter(.minified)
        var left = (metrics: metrics, diagnostics: diagnostics)
        var device = 0
        while left != (0, 0) {
            try Interruption.check()
            fleet.write(device: device, to: &json, left: &left, mayCrash: metrics > 0)
            device += 1
            guard json.bytes.count >= Self.bytesPerFile || left == (0, 0) else { continue }
            try HangFolder.save(json.bytes, as: "\(reports)/generated-\(device).jsonl")
            byteCount += json.bytes.count
            json.removeAll()
        }
    }

    func remove() throws {
        for folder in [reports, symbols] { try FileManager.default.removeItem(atPath: folder) }
    }
}
