import Foundation
import Testing

@testable import HangarMonitor

@Suite struct SizeCapTests {
    @Test(arguments: [1, 3]) func theOldestReportsGoAndNothingElse(writers: Int) throws {
        let folder = ReportFolder(path: FileManager.default.temporaryDirectory.path + "/cap-\(UUID())")
        try folder.create()
        defer { try? FileManager.default.removeItem(atPath: folder.path) }
        try folder.write(Data(count: 50_000), to: "\(folder.path)/hangar-report.json", run: "a")
        var caps = Array(repeating: SizeCap(folder, limit: 10_000), count: writers)
        let names = (0..<250).map { "\($0 % 2 == 0 ? "hangar" : "metrickit")-\(UUID()).json" }
        for (index, name) in names.enumerated() {
            try folder.write(Data(count: 100), to: "\(folder.path)/\(name)", run: "a")
            try FileManager.default.setAttributes(
                [.modificationDate: Date(timeIntervalSinceNow: Double(index))], ofItemAtPath: "\(folder.path)/\(name)")
            caps[index % writers].noteWritten(100)
            // Each other writer may add a twentieth unseen.
            #expect(folder.names(in: folder.path).count - 2 <= 100 + 5 * (writers - 1))
        }
        let kept = Set(folder.names(in: folder.path)).subtracting([".hangar-runs"])
        #expect(kept.count > 90)
        #expect(kept == Set(names.suffix(kept.count - 1) + ["hangar-report.json"]))
    }
}
