import Foundation
import HangarModel

/// Reads a store's originals again, on every core. Upgrading, migrating, repairing and checking all go through it.
package final class Rereader: @unchecked Sendable {
    /// Hands out the reports in a text, each with its own part of that text. One thread uses it at a time.
    package typealias Reader = (_ text: [UInt8], _ found: (Report) -> Void) -> Void

    /// What the originals that were passed over are called.
    package private(set) var damaged: [String] = []

    package private(set) var hasUpgraded: Bool = false

    // Unchecked: one thread calls it, and during `payloads` each worker has one of the readers.
    private let readers: [Reader]
    /// The envelope keys that the readers were given, and have found in no original.
    package let unusedKeys: () -> [String]
    private let say: (String) -> Void
    private let progress: (_ payloads: Int) -> Void
    private var payloadsRead: Int = 0

    package init(
        readers: [Reader], say: @escaping (String) -> Void, progress: @escaping (_ payloads: Int) -> Void,
        unusedKeys: @escaping () -> [String]
    ) {
        self.readers = readers
        self.unusedKeys = unusedKeys
        self.say = say
        self.progress = progress
    }

    func announceUpgrade(at location: String, to format: Int, isResumed: Bool) {
        hasUpgraded = true
        let verb = isResumed ? "Resuming the upgrade of" : "Upgrading"
        say("\(verb) the store at \(location) to format \(format), which reads its reports again.")
    }

    package func passOver(_ name: String) {
        damaged.append(name)
        say("warning: damaged, and passed over: \(name). Your own files or a backup may still have that.")
    }

    /// In the originals' order. One that cannot be read is passed over, so that it does not keep the others from opening.
    package func payloads(in originals: [Original], key: InstallKey) -> [PreparedPayload] {
        var found = [[PreparedPayload]?](repeating: nil, count: originals.count)
        found.withUnsafeMutableBufferPointer { buffer in
            nonisolated(unsafe) let results = buffer
            DispatchQueue.concurrentPerform(iterations: readers.count) { worker in
                let preparer = PayloadPreparer(key: key)
                for index in stride(from: worker, to: originals.count, by: readers.count) {
                    results[index] = Self.read(originals[index], with: readers[worker], preparer: preparer)
                }
            }
        }
        for (original, payloads) in zip(originals, found) where payloads == nil { passOver(original.path) }
        let payloads = found.flatMap { $0 ?? [] }
        payloadsRead += payloads.count
        progress(payloadsRead)
        return payloads
    }

    private static func read(_ original: Original, with reader: Reader, preparer: PayloadPreparer) -> [PreparedPayload]?
    {
        guard let text = original.compressedText.withUnsafeBytes(Compressor.expand) else { return nil }
        var payloads: [PreparedPayload] = []
        var hasReport = false
        reader(text) { found in
            hasReport = true
            // Format 1 pruned by the start of a payload's period.
            let start = found.metrics?.date ?? found.events.first?.date ?? original.stored
            guard start ?? .max >= original.prunedBefore ?? .min else { return }
            var report = found
            report.wrap(in: original.envelope)
            var payload = preparer.prepare(report, file: original.file, path: original.path)
            payload.original.stored = original.stored
            payload.original.sequence = original.sequence
            payloads.append(payload)
        }
        return hasReport ? payloads : nil
    }
}
