import Dispatch
import HangarFormats
import HangarModel
import HangarStore
import HangarSymbols

/// Puts reports and symbols into a store. `Store.settle` then makes them quick to ask about.
package struct Ingestion {
    /// The store failed part of the way. What was counted is stored for good, and the same ingest will add the rest.
    package struct Interruption: Error {
        package let stored: Int
        package let cause: any Error
    }

    private let store: any Store
    private let now: Timestamp

    package init(into store: any Store, at now: Timestamp) {
        self.store = store
        self.now = now
    }

    /// In the result, `read` counts the payloads that are new to the store.
    package func addReports(
        _ paths: [String], envelopeKeys: EnvelopeKeys = EnvelopeKeys(),
        progress: @escaping Intake.Progress = { _, _, _ in }
    ) throws(Interruption) -> Inputs {
        let writer = BatchWriter(to: store, at: now)
        var intake = Intake(paths, avoiding: store.location, progress: progress)
        intake.envelopeKeys = envelopeKeys
        do {
            var inputs = try intake.read(for: store.installKey(), writer.add)
            try writer.finish()
            inputs.read = writer.stored
            inputs.duplicates = writer.offered - writer.stored
            return inputs
        } catch {
            throw Interruption(stored: writer.stored, cause: error)
        }
    }

    /// Returns each file of the index, and whether it was new to the store or better than the store's.
    /// `commit` is the id of the one that they were built from.
    package func addSymbols(_ index: SymbolIndex, commit: String? = nil, release: String? = nil) throws -> [(
        binary: Binary, isNew: Bool
    )] {
        if let record = commit.flatMap({ BuildCommit($0, builds: index.files.map(\.id.description), release: release) })
        {
            try store.keep(record)
        }
        return try index.files.map { file in
            let isNew = try store.addSymbolFile(id: file.id, name: file.name, detail: file.detail, at: now) {
                try file.copy(to: $0)
            }
            return (Binary(name: file.name, id: file.id), isNew)
        }
    }
}

/// Commits payloads in batches on a thread of its own, so that the next batch is read while one goes to the disk.
private final class BatchWriter: @unchecked Sendable {
    /// Large, because each commit writes most of the index of fingerprints again.
    private static let batchBytes: Int = 40_000_000

    // Unchecked: one caller at a time has the batch, and `queue` has the store and the outcome.
    private let queue = DispatchQueue(label: "hangar.ingest")
    private let store: any Store
    private let now: Timestamp
    private var batch: [PreparedPayload] = []
    private var size: Int = 0
    private var outcome: (stored: Int, failure: (any Error)?) = (0, nil)
    private(set) var offered: Int = 0

    init(to store: any Store, at now: Timestamp) {
        self.store = store
        self.now = now
    }

    /// The payloads that were new, and are on disk for good.
    var stored: Int { queue.sync { outcome.stored } }

    /// Throws what an earlier commit threw.
    func add(_ payload: PreparedPayload) throws {
        batch.append(payload)
        size += payload.size
        offered += 1
        if size >= Self.batchBytes { try commit() }
    }

    func finish() throws {
        try commit()
        try wait()
    }

    private func commit() throws {
        try wait()
        let payloads = batch
        batch = []
        size = 0
        queue.async { [unowned self] in
            do { outcome.stored += try store.add(payloads, at: now) } catch { outcome.failure = error }
        }
    }

    private func wait() throws {
        if let failure = queue.sync(execute: { outcome.failure }) { throw failure }
    }
}
