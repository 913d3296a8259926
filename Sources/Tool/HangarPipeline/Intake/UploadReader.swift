import HangarFiles
import HangarFormats
import HangarModel
import HangarStore

/// Turns the bytes of an upload into payloads for a store. It opens no file. One thread uses it at a time.
package final class UploadReader {
    /// What stands for a path in notes, and in the store.
    package static let name: String = "upload"

    private static let reportLimit: Int = 50_000
    private static let noteLimit: Int = 1000
    /// The store keeps a path with every payload, and an archive may name a file with 64 kB.
    private static let pathLimit: Int = 256
    /// Past this many bytes, unpacked, an upload counts as large.
    private static let largeSize: Int = 1 << 20

    /// A parser keeps the room that its largest document took, so a reader that has met a large upload is best dropped.
    package private(set) var isBloated: Bool = false
    private let reader: FileReader
    private let preparer: PayloadPreparer

    package init(envelopeKeys: EnvelopeKeys, key: InstallKey) {
        reader = FileReader(envelopeKeys: envelopeKeys, keepsText: true, noteLimit: Self.noteLimit)
        preparer = PayloadPreparer(key: key)
    }

    /// Each text is one payload, and nothing in it is unpacked.
    package func read(_ batch: [SentPayload]) throws -> (payloads: [PreparedPayload], rejected: [Inputs.Note]) {
        let shortened: (String) -> String = { String(decoding: $0.utf8.prefix(Self.pathLimit), as: UTF8.self) }
        var payloads: [PreparedPayload] = []
        for sent in batch.prefix(Self.reportLimit + 1) {
            let file = shortened(sent.file)
            let path = sent.path.hasPrefix(file) ? shortened(sent.path) : file
            reader.read(file, isNamed: true) { visitor in
                _ = visitor(path, .success(ByteStream(bytes: Array(sent.text))))
            } found: { found in
                var report = found.report
                report.wrap(in: Envelope(install: sent.install.flatMap(Install.init), labels: sent.labels))
                payloads.append(preparer.prepare(report, file: file, path: path))
                return payloads.count <= Self.reportLimit
            }
        }
        isBloated = true
        guard max(batch.count, payloads.count) <= Self.reportLimit else {
            throw ReadError.tooMany("reports", limit: Self.reportLimit)
        }
        return (payloads, Array(reader.takeNotes().rejected.prefix(Self.noteLimit)))
    }

    /// `install` is for the payloads that name none themselves, and `inputs` is about this upload alone.
    /// `turnsLarge` is called once the upload proves large, before much of it is in memory, and may throw.
    /// Throws if it unpacks to more than the limit, or has too many reports.
    package func read(
        _ bytes: [UInt8], from install: Install?, unpackedLimit: Int, turnsLarge: @escaping () throws -> Void
    ) throws -> (payloads: [PreparedPayload], inputs: Inputs) {
        let allowance = Allowance(bytes: unpackedLimit)
        var refusal: (any Error)?
        if bytes.count > Self.largeSize {
            try turnsLarge()
        } else {
            allowance.whenSpendingPasses(Self.largeSize) {
                do { try turnsLarge() } catch { refusal = error }
                return refusal == nil
            }
        }
        var payloads: [PreparedPayload] = []
        reader.read(Self.name, isNamed: true) { visitor in
            Unwrapper.visit(ByteStream(bytes: bytes), named: Self.name, within: allowance) { path, content in
                visitor(String(decoding: path.utf8.prefix(Self.pathLimit), as: UTF8.self), content)
            }
        } found: { found in
            var report = found.report
            report.wrap(in: Envelope(install: install))
            payloads.append(preparer.prepare(report, file: found.file, path: found.path))
            return !allowance.isExceeded && payloads.count <= Self.reportLimit
        }
        isBloated = isBloated || max(bytes.count, allowance.mostSpent) > Self.largeSize
        var inputs = reader.takeNotes()
        if let refusal { throw refusal }
        if allowance.isExceeded { throw FileError.unpacksTooLarge(limit: unpackedLimit) }
        if payloads.count > Self.reportLimit { throw ReadError.tooMany("reports", limit: Self.reportLimit) }

        inputs.read = Set(payloads.map(\.fingerprint)).count
        inputs.duplicates = payloads.count - inputs.read
        inputs.rejected = Array(inputs.rejected.prefix(Self.noteLimit))
        inputs.skipped = Array(inputs.skipped.prefix(Self.noteLimit))
        inputs.warnings = Array(inputs.warnings.prefix(Self.noteLimit))
        return (payloads, inputs)
    }
}
