import Foundation
import HangarFiles
import HangarModel
import HangarStore

/// The threads of one intake, and what they share.
final class IntakeRun: @unchecked Sendable {
    private let files: [FileListing.File]
    private let pipes: [Int: PipeCopy]
    private let keepsOriginals: Bool
    private let progress: Intake.Progress
    private var consume: (Document) throws -> Void

    // Unchecked: `queue` guards the two counts, and `delivery` guards the rest and both callbacks.
    private let queue: NSLock = NSLock()
    private var filesTaken: Int = 0
    private var filesDone: Int = 0
    private let delivery: NSLock = NSLock()
    private var payloads: Int = 0
    private var notes: Inputs = Inputs()
    private var failure: (any Error)?

    init(
        _ files: [FileListing.File], pipes: [Int: PipeCopy], keepsOriginals: Bool, progress: @escaping Intake.Progress,
        consume: @escaping (Document) throws -> Void
    ) {
        self.files = files
        self.pipes = pipes
        self.keepsOriginals = keepsOriginals
        self.progress = progress
        self.consume = consume
    }

    func finish(workers: Int) throws -> Inputs {
        let running: DispatchGroup = DispatchGroup()
        for _ in 0..<workers {
            running.enter()
            Thread.detachNewThread {
                self.work()
                running.leave()
            }
        }
        running.wait()
        // A thread may outlive this call by a moment, and must not keep the caller's store open past the program's end.
        consume = { _ in }
        if let failure { throw failure }
        return notes
    }

    private func work() {
        let reader: FileReader = FileReader(keepsOriginals: keepsOriginals)
        var batch: [Document] = []
        var size: Int = 0
        var goesOn: Bool = true
        var next: Int? = takeFile(afterOne: false)
        while goesOn, let index = next {
            reader.read(files[index], through: pipes[index]) { document in
                batch.append(document)
                size += document.bulk
                // While another thread delivers, this one reads on, up to a bound on what it holds.
                if size > 100_000 { delivery.lock() } else if size < 5_000 || !delivery.try() { return true }
                goesOn = deliver(batch)
                delivery.unlock()
                batch.removeAll(keepingCapacity: true)
                size = 0
                return goesOn
            }
            next = takeFile(afterOne: true)
        }
        delivery.withLock {
            _ = deliver(batch)
            notes.rejected += reader.notes.rejected
            notes.skipped += reader.notes.skipped
            notes.warnings += reader.notes.warnings
        }
    }

    private func takeFile(afterOne: Bool) -> Int? {
        queue.withLock {
            if afterOne { filesDone += 1 }
            filesTaken += 1
            return filesTaken <= files.count ? filesTaken - 1 : nil
        }
    }

    /// Returns whether to go on.
    private func deliver(_ batch: [Document]) -> Bool {
        guard failure == nil else { return false }
        do { try batch.forEach(consume) } catch { failure = error }
        payloads += batch.reduce(0) { $0 + $1.reports.count }
        progress(queue.withLock { filesDone }, files.count, payloads)
        return failure == nil
    }
}

extension Document {
    /// Roughly its memory, in units of a frame.
    package var bulk: Int {
        reports.reduce(original.count / 32) { sum, report in
            report.events.reduce(sum + 100) { $1.threads.reduce($0) { $0 + $1.nodes.count } }
        }
    }
}
