import Foundation

/// Measures the fixes beside what an app would otherwise use.
struct KitBench {
    private static let subject: String = ".build/release/hangar-kit-bench"

    let folder: String

    func outcomes() throws -> [Outcome] {
        let lists = try figures("lists")
        let hits = try figures("cache")
        let cache = Outcome(
            title: "cache hits", value: hits[1] / hits[0], unit: "x", target: .atLeast(5),
            evidence: "1,000 string keys: Cache \((hits[0] * 1e9).fixed(0)) ns, NSCache \((hits[1] * 1e9).fixed(0)) ns")
        return diffs("integer", Array(lists[..<3])) + diffs("string", Array(lists[3...])) + [cache] + (try thumbnail())
    }

    private func diffs(_ kind: String, _ seconds: [Double]) -> [Outcome] {
        let times = seconds.map { "\(($0 * 1000).fixed(3)) ms" }
        return [
            Outcome(
                title: "diff, \(kind) ids", value: seconds[1] / seconds[0], unit: "x", target: .atLeast(1000),
                evidence: "a shuffle of 5,000: ListChanges \(times[0]), the standard library \(times[1])"),
            Outcome(
                title: "diff growth, \(kind) ids", value: seconds[2] / seconds[0], unit: "x", target: .atMost(40),
                evidence: "100,000 rows \(times[2]), 5,000 rows \(times[0])"),
        ]
    }

    /// Whole processes, in turn. `vipsthumbnail` writes raw pixels, so that it does not pay for encoding.
    private func thumbnail() throws -> [Outcome] {
        let photo = try generatePhoto()
        var ours: [Subprocess] = []
        var theirs: [Subprocess] = []
        for _ in 0..<9 {
            ours.append(try Subprocess([Self.subject, "thumbnail", photo]))
            theirs.append(try Subprocess(["vipsthumbnail", photo, "--size", "300", "-o", "\(folder)/small.ppm"]))
        }
        let peaks = ours.map { $0.lines.compactMap { Double($0) }.map { $0 / 1e6 } }
        let worst = peaks.max { $0[1] - $0[0] < $1[1] - $1[0] } ?? []
        let size = Double(try Data(contentsOf: URL(filePath: photo)).count) / 1e6
        return [
            Outcome(
                title: "thumbnail", value: ours.bestSeconds / theirs.bestSeconds, unit: "x", target: .atMost(1),
                evidence: "a 12-megapixel JPEG of \(size.fixed(1)) MB: ImageDecoder \(ours.bestSeconds.fixed(3)) s, "
                    + "vipsthumbnail \(theirs.bestSeconds.fixed(3)) s"),
            Outcome(
                title: "thumbnail, memory", value: worst[1] - worst[0], unit: " MB", target: .under(20),
                evidence: "added to the \(worst[0].fixed(1)) MB of the process at its start, the file included"),
        ]
    }

    /// Noise, with as much grain as makes the file a camera's size.
    private func generatePhoto() throws -> String {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let script = """
            cd "$0"
            for band in 1 2 3; do vips gaussnoise $band.v 4000 3000 --sigma 10 --seed $band; done
            vips bandjoin '1.v 2.v 3.v' joined.v
            vips copy joined.v 'photo.jpg[Q=85]' --interpretation srgb
            rm *.v
            """
        _ = try Subprocess(["sh", "-ec", script, folder])
        return "\(folder)/photo.jpg"
    }

    private func figures(_ job: String) throws -> [Double] {
        try Interruption.check()
        return try Subprocess([Self.subject, job]).lines.compactMap { Double($0) }
    }
}
