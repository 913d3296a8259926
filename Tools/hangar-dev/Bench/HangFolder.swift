import Foundation
import HangarFleet

/// A folder of generated hang reports from the sample's last two releases, one payload a file.
struct HangFolder {
    static let sitesFile: String = "Sample/sites.json"

    let path: String
    let fileCount: Int
    private(set) var byteCount: Int = 0
    private var tally = CauseTally()

    /// What a report on the folder must name.
    var plantedFunctions: [String] {
        Cause.allCases.filter { tally.events(of: $0) > 0 }.compactMap { $0.culprit?.function }
    }

    /// Writes the files. A count gives the same reports in either spelling.
    init(writing fileCount: Int, _ spelling: JSONWriter.Spelling, to path: String) throws {
        self.path = path
        self.fileCount = fileCount
        guard FileManager.default.fileExists(atPath: Self.sitesFile) else {
            throw ToolError("\(Self.sitesFile) is missing; run this from the repository's root")
        }
        try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
        guard try FileManager.default.contentsOfDirectory(atPath: path).isEmpty else {
            throw ToolError("\(path) is not empty")
        }
        try write(0..<fileCount / 2, of: .old, spelling)
        try write(fileCount / 2..<fileCount, of: .new, spelling)
    }

    private mutating func write(_ numbers: Range<Int>, of release: SampleRelease, _ spelling: JSONWriter.Spelling)
        throws
    {
        let build = try Build(version: release.version, sitesFile: Self.sitesFile)
        var generator = try DiagnosticGenerator(
            build: build, mix: release.mix.filter { $0.key.kind == .hang }, variety: .high, seed: release.seed)
        var cohort = Cohort(deviceCount: .max, seed: release.seed)
        cohort.populationSeed = 1
        cohort.firstDay = .start.advanced(by: release.firstDay)
        cohort.hangFactor = release.hangFactor
        cohort.days = 1...14
        var json = JSONWriter(spelling)
        var unwritten = numbers
        for device in 0... {
            if unwritten.isEmpty { return }
            try Interruption.check()
            for hang in cohort.days(ofDevice: device).flatMap({ generator.diagnostics(on: $0) }) {
                guard let number = unwritten.popFirst() else { return }
                json.removeAll()
                DiagnosticPayload(hang, build: build).write(to: &json)
                try Self.save(json.bytes, as: "\(path)/generated-hang-\(number).json")
                byteCount += json.bytes.count
                tally.add(hang)
            }
        }
    }

    // Not `Data.write`, which waits for the disk after every file.
    static func save(_ bytes: [UInt8], as file: String) throws {
        let descriptor = open(file, O_WRONLY | O_CREAT | O_EXCL, 0o644)
        guard descriptor >= 0 else { throw ToolError("cannot create \(file): \(String(cString: strerror(errno)))") }
        try FileHandle(fileDescriptor: descriptor, closeOnDealloc: true).write(contentsOf: bytes)
    }
}
