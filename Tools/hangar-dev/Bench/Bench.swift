import Foundation
import HangarFleet

/// Measures `hangar` against its targets. Times are compared only with others from the same run.
struct Bench {
    private static let rounds: Int = 3
    private static let growthFactor: Int = 10

    private let options: BenchOptions
    private let scratch: String
    /// Unlike `scratch`, this is on disk, so that commits cost what they do in use.
    private let stores: String = scratchPath()
    private var outcomes: [Outcome] = []

    private var hangar: Contender { .hangar(path: options.hangar) }

    /// Prints each outcome as it is known, and returns whether all passed.
    static func run(_ options: BenchOptions) throws -> Bool {
        #if DEBUG
            throw ToolError("a debug build would slow the baseline; use .build/release/hangar-dev")
        #else
            return try measure(options)
        #endif
    }

    private static func measure(_ options: BenchOptions) throws -> Bool {
        guard FileManager.default.isExecutableFile(atPath: options.hangar) else {
            throw ToolError("\(options.hangar) is missing; run `make build`, and this from the repository's root")
        }
        // In memory where that can be had: a machine that evicts its page cache would have its disk timed instead.
        let root = FileManager.default.isWritableFile(atPath: "/dev/shm") ? "/dev/shm" : NSTemporaryDirectory()
        let scratch = "\(root)/hangar-bench-\(UUID())"
        Interruption.catchSignals()
        defer { try? FileManager.default.removeItem(atPath: scratch) }
        let cores = ProcessInfo.processInfo.activeProcessorCount
        Console.result("Generated reports, \(cores) cores, files in memory, best of \(rounds) runs.")
        if options.fileCount != BenchOptions.statedFileCount {
            Console.result("A trial: the targets are meant for \(BenchOptions.statedFileCount) files.")
        }
        var bench = Bench(options: options, scratch: scratch)
        defer { try? FileManager.default.removeItem(atPath: bench.stores) }
        try bench.measureAll()
        return bench.outcomes.allSatisfy(\.passes)
    }

    private mutating func measureAll() throws {
        if options.names.contains(.speed) {
            for spelling in JSONWriter.Spelling.allCases { try measureSpeed(spelling) }
        }
        if !options.names.isDisjoint(with: [.growth, .memory]) { try measureScale() }
        if options.names.contains(.ingest) {
            for spelling in JSONWriter.Spelling.allCases { try measureIngest(spelling) }
        }
        if options.names.contains(.store) { try measureStore() }
        if options.names.contains(.trace) {
            let bench = TraceBench(
                hangar: options.hangar, folder: scratch, bytes: options.fileCount * 50_000)
            for export in GeneratedExport.allCases {
                record(try bench.outcomes(for: export))
            }
        }
        if options.names.contains(.kit) {
            record(try KitBench(folder: "\(scratch)/kit").outcomes())
        }
        if options.names.contains(.serve) {
            let hangs = try generate(options.fileCount, .minified)
            let mixed = try fleet(metrics: options.fileCount)
            let bench = ServeBench(hangar: options.hangar)
            record(try bench.speed(on: hangs.path, rounds: Self.rounds))
            record(try bench.soak(on: mixed.reports, seconds: options.soakSeconds))
            try mixed.remove()
            try FileManager.default.removeItem(atPath: hangs.path)
        }
        if options.names.contains(.envelopes) {
            let hangs = try generate(options.fileCount, .minified)
            record(try ServeBench(hangar: options.hangar).envelopes(of: hangs.path, rounds: Self.rounds))
        }
        if options.names.contains(.arrays) {
            let mixed = try fleet(metrics: BenchOptions.statedFileCount * 6)
            record(try ServeBench(hangar: options.hangar).arrays(from: mixed))
            try mixed.remove()
        }
        if options.names.contains(.releases) {
            let bench = ReleasesBench(hangar: options.hangar, folder: scratch, hangs: options.fileCount * 5 / 2)
            record(try bench.outcomes(for: LargeAppBuild(in: "\(scratch)/app")))
        }
        if options.names.contains(.repo) {
            record(try RepoBench(hangar: options.hangar, folder: "\(scratch)/repo").outcome())
        }
        let recording = RecordingBench(folder: "\(scratch)/recording")
        if options.names.contains(.recording) { record(try recording.costs()) }
        if options.names.contains(.landmarks) { record(try recording.gains()) }
        if options.names.contains(.monitor) {
            record(try MonitorBench(folder: "\(scratch)/monitor").outcomes())
        }
    }

    private mutating func measureIngest(_ spelling: JSONWriter.Spelling) throws {
        let folder = try generate(options.fileCount, spelling)
        let title = "ingest, \(folder.fileCount) \(spelling.rawValue) files"
        record(
            try StoreBench(hangar: options.hangar).ingest(
                folder.path, symbols: "Sample/dSYMs", title: title, into: stores, rounds: Self.rounds))
        for path in [folder.path, stores] { try FileManager.default.removeItem(atPath: path) }
    }

    private mutating func measureStore() throws {
        let small = try fleet(metrics: options.fileCount * 5)
        let large = try fleet(metrics: options.fileCount * 50)
        try StoreBench(hangar: options.hangar).questions(about: large, small: small, in: stores) { record($0) }
        try small.remove()
        try large.remove()
        try FileManager.default.removeItem(atPath: stores)
    }

    private func fleet(metrics: Int) throws -> FleetFolder {
        try FleetFolder(
            metrics: metrics, diagnostics: metrics / 10, of: LargeAppBuild(in: "\(scratch)/app"),
            to: "\(scratch)/fleet-\(metrics)")
    }

    private mutating func measureSpeed(_ spelling: JSONWriter.Spelling) throws {
        let folder = try generate(options.fileCount, spelling)
        let runs: [[Subprocess]] = try takeTurns([(hangar, folder), (.decoder, folder)])
        let ours = runs[0].bestSeconds
        let baseline = runs[1].bestSeconds
        record(
            Outcome(
                title: "speed, \(spelling.rawValue)", value: baseline / ours, unit: "x", target: .atLeast(5),
                evidence: "\(folder.fileCount) files, \(folder.byteCount / 1_000_000) MB: "
                    + "hangar \(ours.fixed(2)) s, JSONDecoder \(baseline.fixed(2)) s"))
        try FileManager.default.removeItem(atPath: folder.path)
    }

    /// Growth and memory come from the same runs, since writing the large folder takes most of the time.
    private mutating func measureScale() throws {
        let small = try generate(options.fileCount, .minified)
        let large = try generate(options.fileCount * Self.growthFactor, .minified)
        let runs: [[Subprocess]] = try takeTurns([(hangar, small), (hangar, large)])
        for folder in [small, large] { try FileManager.default.removeItem(atPath: folder.path) }
        if options.names.contains(.growth) {
            record(
                Outcome(
                    title: "growth", value: runs[1].bestSeconds / runs[0].bestSeconds, unit: "x", target: .atMost(12),
                    evidence: "\(large.fileCount) files \(runs[1].bestSeconds.fixed(2)) s, "
                        + "\(small.fileCount) files \(runs[0].bestSeconds.fixed(2)) s"))
        }
        if options.names.contains(.memory) {
            let ratio = runs[1].worstMegabytes / runs[0].worstMegabytes
            record(
                Outcome(
                    title: "memory", value: runs[1].worstMegabytes, unit: " MB", target: .under(300),
                    evidence: "highest peak at \(large.fileCount) files; \(ratio.fixed(2))x the "
                        + "\(runs[0].worstMegabytes.fixed(0)) MB at \(small.fileCount)"))
        }
    }

    private func generate(_ count: Int, _ spelling: JSONWriter.Spelling) throws -> HangFolder {
        Console.note("Writing \(count) \(spelling.rawValue) files...")
        let folder = try HangFolder(writing: count, spelling, to: "\(scratch)/\(spelling)-\(count)")
        // The files stay in the page cache, but the kernel no longer writes them out while a run is timed.
        sync()
        return folder
    }

    /// Each entry's runs. They alternate, so that a busy spell on the machine does not fall on one side.
    private func takeTurns(_ entries: [(contender: Contender, folder: HangFolder)]) throws -> [[Subprocess]] {
        var runs: [[Subprocess]] = entries.map { _ in [] }
        for _ in 0..<Self.rounds {
            for index: Int in entries.indices {
                runs[index].append(try entries[index].contender.run(on: entries[index].folder))
            }
        }
        return runs
    }

    private mutating func record(_ more: [Outcome]) {
        for outcome in more { record(outcome) }
    }

    private mutating func record(_ outcome: Outcome) {
        Console.result(outcome.text)
        outcomes.append(outcome)
    }
}

extension [Subprocess] {
    var bestSeconds: Double { reduce(.infinity) { Swift.min($0, $1.seconds) } }
    var worstMegabytes: Double { Double(reduce(0) { Swift.max($0, $1.peakBytes) }) / 1_000_000 }
}
