import HangarFiles
import HangarFormats
import HangarModel
import HangarStore

/// Turns the bytes of an upload into documents for a store. It opens no file. One thread uses it at a time.
package final class UploadReader {
    /// What stands for a path in notes, and in the store.
    package static let name: String = "upload"
    private static let reportLimit: Int = 50_000
    private static let noteLimit: Int = 1000
    /// The store keeps a path with every document, and an archive may name a file with 64 kB.
    private static let pathLimit: Int = 256

    /// A parser keeps the room that its largest document took, so a reader that has met a large upload is best dropped.
    package private(set) var isBloated: Bool = false
    private let reader: FileReader = FileReader(keepsOriginals: true, noteLimit: noteLimit)

    package init() {}

    /// `inputs` is about this upload alone. Throws if it unpacks to more than the limit, or has too many reports.
    package func read(_ bytes: [UInt8], unpackedLimit: Int) throws -> (documents: [Document], inputs: Inputs) {
        let allowance: Allowance = Allowance(bytes: unpackedLimit)
        var documents: [Document] = []
        var count: Int = 0
        reader.read(Self.name, isNamed: true) { visitor in
            Unpacker.visit(ByteStream(bytes: bytes), named: Self.name, within: allowance) { path, content in
                visitor(String(decoding: path.utf8.prefix(Self.pathLimit), as: UTF8.self), content)
            }
        } found: { document in
            documents.append(document)
            count += document.reports.count
            return !allowance.isExceeded && count <= Self.reportLimit
        }
        isBloated = isBloated || max(bytes.count, allowance.mostSpent) > 1 << 20
        var inputs: Inputs = reader.takeNotes()
        if allowance.isExceeded { throw FileError.unpacksTooLarge(limit: unpackedLimit) }
        if count > Self.reportLimit { throw ReadError.tooMany("reports", limit: Self.reportLimit) }
        let fingerprints: [Report.Fingerprint] = documents.flatMap { $0.reports.map(\.fingerprint) }
        inputs.read = Set(fingerprints).count
        inputs.duplicates = fingerprints.count - inputs.read
        inputs.rejected = Array(inputs.rejected.prefix(Self.noteLimit))
        inputs.skipped = Array(inputs.skipped.prefix(Self.noteLimit))
        inputs.warnings = Array(inputs.warnings.prefix(Self.noteLimit))
        return (documents, inputs)
    }
}
