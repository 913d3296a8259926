import Foundation
import HangarFiles
import HangarModel

/// Finds the reports in a file of any format that Hangar knows. One thread uses it at a time.
package final class ReportReader {
    /// Gets a report and its warnings, and returns whether to go on.
    package typealias Receiver = (Report, _ warnings: [String]) -> Bool

    /// The most bytes that one JSON document may have, after unpacking.
    package static let sizeLimit: Int = 256 << 20
    private static let faultLimit: Int = 100

    private let readers: [any FormatReader] = makeFormatReaders()
    private let search: PayloadSearch
    private let keepsText: Bool

    /// With `keepsText`, each report has its own text, for a store.
    package init(envelopeKeys: EnvelopeKeys = EnvelopeKeys(), keepsText: Bool = false) {
        self.keepsText = keepsText
        search = PayloadSearch(readers: readers, keys: envelopeKeys, keepsText: keepsText)
    }

    /// The names among the envelope keys that some envelope has had.
    package var usedKeys: Set<String> { search.usedKeys }

    /// Hands out the reports in UTF-8 text, and returns what went wrong. A file with no report at all has one fault.
    package func read(_ file: ByteStream, sizeLimit: Int = ReportReader.sizeLimit, found: Receiver) -> [ReadFault] {
        if file.fill(to: 1).prefix(512).contains(0) { return [ReadFault(error: ReadError.notJSON)] }
        file.fill(to: min(JSONDocuments.chunk, sizeLimit))
        if let failure = file.failure, case FileError.damaged = failure { return [ReadFault(error: failure)] }

        for reader in readers where reader.recognises(file: file.window) {
            guard let findings = reader.read(file: file, keepsText: keepsText) else { continue }
            var faults = file.failure.map { [ReadFault(error: $0)] } ?? []
            for finding in findings {
                switch finding {
                case .report(let report, let warnings): guard found(report, warnings) else { return faults }
                case .rejected(let error): if faults.count < Self.faultLimit { faults.append(ReadFault(error: error)) }
                }
            }
            return faults
        }
        var documents = JSONDocuments(file, search: search, sizeLimit: sizeLimit)
        return documents.read(found: found)
    }

    /// The reports in a text that is in memory, such as a store's original.
    package func forEachReport(in text: [UInt8], _ body: (Report) -> Void) {
        _ = read(ByteStream(bytes: text).asUTF8()) { report, _ in
            body(report)
            return true
        }
    }
}
