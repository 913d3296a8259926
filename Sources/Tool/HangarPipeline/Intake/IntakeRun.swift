import Foundation
import HangarFiles
import HangarFormats
import HangarModel

/// What an intake makes of each report, and who gets that.
struct IntakeJob<Item> {
    let keepsText: Bool
    /// Each reading thread has a converter of its own.
    let makeConverter: () -> (FoundReport) -> Item
    /// Roughly an item's bytes of memory.
    let size: (Item) -> Int
    var consume: (Item) throws -> Void
}

/// The threads of one intake, and what they share.
final class IntakeRun<Item>: @unchecked Sendable {
    /// A thread delivers once it holds the first of these sizes, if no other is delivering, and waits its turn at the second.
    private static var heldBytes: (least: Int, most: Int) { (200_000, 4_000_000) }

    private let files: [FileListing.File]
    private let pipes: [Int: PipeCopy]
    private let envelopeKeys: EnvelopeKeys
    private let progress: Intake.Progress

    // Unchecked: `queue` guards the two counts, and `delivery` guards the rest and both callbacks.
    private let queue = NSLock()
    private var filesTaken: Int = 0
    private var filesDone: Int = 0
    private let delivery = NSLock()
    private var job: IntakeJob<Item>
    private var payloads: Int = 0
    private var notes = Inputs()
    private var usedKeys: Set<String> = []
    private var failure: (any Error)?

    init(
        _ files: [FileListing.File], pipes: [Int: PipeCopy], envelopeKeys: EnvelopeKeys,
        progress: @escaping Intake.Progress, job: IntakeJob<Item>
    ) {
        self.files = files
        self.pipes = pipes
        self.envelopeKeys = envelopeKeys
        self.progress = progress
        self.job = job
    }

    func finish(workers: Int) throws -> Inputs {
        let running = DispatchGroup()
        for _ in 0..<workers {
            running.enter()
            Thread.detachNewThread {
                self.work()
                running.leave()
            }
        }
        running.wait()
        // A thread may outlive this call by a moment, and must not keep the caller's store open past the program's end.
        job.consume = { _ in }
        if let failure { throw failure }
        for name in envelopeKeys.install + envelopeKeys.labels where !usedKeys.contains(name) && payloads > 0 {
            notes.warnings.append(
                Inputs.Note(path: name, reason: "names no id or label in any envelope of these files"))
        }
        return notes
    }

    private func work() {
        let (keepsText, convert, sizeOf) = delivery.withLock { (job.keepsText, job.makeConverter(), job.size) }
        let reader = FileReader(envelopeKeys: envelopeKeys, keepsText: keepsText)
        var batch: [Item] = []
        var size = 0
        var goesOn = true
        var next = takeFile(afterOne: false)
        while goesOn, let index = next {
            reader.read(files[index], through: pipes[index]) { found in
                let item = convert(found)
                batch.append(item)
                size += sizeOf(item)
                if size > Self.heldBytes.most {
                    delivery.lock()
                } else if size < Self.heldBytes.least || !delivery.try() {
                    return true
                }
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
            usedKeys.formUnion(reader.reader.usedKeys)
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
    private func deliver(_ batch: [Item]) -> Bool {
        guard failure == nil else { return false }
        do { try batch.forEach(job.consume) } catch { failure = error }
        payloads += batch.count
        progress(queue.withLock { filesDone }, files.count, payloads)
        return failure == nil
    }
}

extension Report {
    /// Roughly its bytes of memory.
    var size: Int {
        let nodes = events.reduce(0) { sum, event in event.threads.reduce(sum) { $0 + $1.nodes.count } }
        return 4000 + nodes * MemoryLayout<CallTree.Node>.stride
    }
}
