import Foundation
import HangarFiles
import HangarFormats
import HangarModel
import HangarStore

/// Reads files on every core, and hands on their reports one at a time.
package struct Intake {
    package typealias Progress = (_ filesDone: Int, _ files: Int, _ payloads: Int) -> Void

    /// Reads on one thread, so that reports arrive as the files have them.
    var inOrder: Bool = false
    package var envelopeKeys = EnvelopeKeys()

    private let listing: FileListing
    private let progress: Progress
    /// The copies of the files that are pipes, by their places in the listing.
    private var pipes: [Int: PipeCopy] = [:]

    /// `avoiding` is an open store's folder. Closing any descriptor of its database would drop SQLite's locks.
    package init(_ paths: [String], avoiding store: String? = nil, progress: @escaping Progress = { _, _, _ in }) {
        let database = store.map { Self.resolved("\($0)/\(StoreFolder.databaseName)") }
        let isOwn: (String) -> Bool = { path in
            database.map { path.contains(StoreFolder.databaseName) && Self.resolved(path).hasPrefix($0) } ?? false
        }
        var listing = FileListing(ofInputs: paths)
        listing.files.removeAll { isOwn($0.path) }
        self.listing = listing
        self.progress = progress
    }

    /// Reads one file as if it had been found in a folder.
    init(found path: String) {
        var listing = FileListing([])
        listing.files = [FileListing.File(path: path, isNamed: false)]
        self.listing = listing
        progress = { _, _, _ in }
    }

    /// Lets `read` be called more than once, although some of the paths may be pipes.
    mutating func keepPipes() {
        for (index, file) in listing.files.enumerated() where file.isNamed && !FileListing.canBeReadAgain(file.path) {
            pipes[index] = PipeCopy(of: file.path)
        }
    }

    /// Returns the notes on what gave no report. It stops at the first error that `consume` throws.
    package func read(_ consume: @escaping (FoundReport) throws -> Void) throws -> Inputs {
        try read(IntakeJob(keepsText: false, makeConverter: { { $0 } }, size: \.report.size, consume: consume))
    }

    /// Reads the reports as payloads for a store. Compressing and packing are done on the reading threads too.
    func read(for key: InstallKey, _ consume: @escaping (PreparedPayload) throws -> Void) throws -> Inputs {
        let makeConverter: () -> (FoundReport) -> PreparedPayload = {
            let preparer = PayloadPreparer(key: key)
            return { preparer.prepare($0.report, file: $0.file, path: $0.path) }
        }
        return try read(IntakeJob(keepsText: true, makeConverter: makeConverter, size: \.size, consume: consume))
    }

    /// Reads the reports as payloads to send to a collector.
    package func readForSending(_ consume: @escaping (SentPayload) throws -> Void) throws -> Inputs {
        try read(IntakeJob(keepsText: true, makeConverter: { SentPayload.init }, size: \.text.count, consume: consume))
    }

    private func read<Item>(_ job: IntakeJob<Item>) throws -> Inputs {
        let run = IntakeRun(listing.files, pipes: pipes, envelopeKeys: envelopeKeys, progress: progress, job: job)
        // More threads than cores, so that the cores stay busy while files come from the disk.
        let workers = inOrder ? 1 : min(ProcessInfo.processInfo.activeProcessorCount + 4, listing.files.count)
        var inputs = try run.finish(workers: workers)
        inputs.rejected += listing.unreadableFolders.map { Inputs.Note(path: $0.path, reason: "\($0.error)") }
        inputs.skipped += listing.symbolNotes
        inputs.rejected = Set(inputs.rejected).sorted()
        inputs.skipped = Set(inputs.skipped).sorted()
        inputs.warnings = Set(inputs.warnings).sorted()
        return inputs
    }

    static func holdsSymbols(_ folder: String) -> Bool {
        [".dsym", ".xcarchive"].contains { folder.lowercased().split(separator: "/").last?.hasSuffix($0) ?? false }
    }

    private static func resolved(_ path: String) -> String { URL(fileURLWithPath: path).resolvingSymlinksInPath().path }
}
