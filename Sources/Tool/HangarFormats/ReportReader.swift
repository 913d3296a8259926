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
            return hand(findings, of: file, to: found)
        }
        var documents = JSONDocuments(file, search: search, sizeLimit: sizeLimit)
        guard !file.isExhausted, LogExcerpts.mayBeLog(file.window) else { return documents.read(found: found) }
        return readLongFile(file, as: &documents, sizeLimit: sizeLimit, found: found)
    }

    /// A crash comes at the end of its log, far past the start by which other formats are known. So a file that gives no
    /// other report is searched for backtraces as it goes by.
    private func readLongFile(_ file: ByteStream, as documents: inout JSONDocuments, sizeLimit: Int, found: Receiver)
        -> [ReadFault]
    {
        let log = LogExcerpts()
        file.tap = log.take
        defer { file.tap = nil }
        let faults = documents.read { report, warnings in
            // A backtrace in JSON is found both ways, and then the copy with its message counts.
            if report.events.first?.context.source != .system { file.tap = nil }
            return found(report, warnings)
        }
        guard file.tap != nil else { return faults }
        while file.position < sizeLimit, !file.fill(to: 1).isEmpty { file.consume(file.window.count) }
        let findings = SwiftBacktraceReader().findings(in: log.finish())
        guard !findings.isEmpty else { return faults }
        let isCut = !file.fill(to: 1).isEmpty
        return hand(findings + (isCut ? [.rejected(.tooLarge(limit: sizeLimit))] : []), of: file, to: found)
    }

    private func hand(_ findings: [ReadResult], of file: ByteStream, to found: Receiver) -> [ReadFault] {
        var faults = file.failure.map { [ReadFault(error: $0)] } ?? []
        for finding in findings {
            switch finding {
            case .report(let report, let warnings): guard found(report, warnings) else { return faults }
            case .rejected(let error): if faults.count < Self.faultLimit { faults.append(ReadFault(error: error)) }
            }
        }
        return faults
    }

    /// The reports in a text that is in memory, such as a store's original.
    package func forEachReport(in text: [UInt8], _ body: (Report) -> Void) {
        _ = read(ByteStream(bytes: text).asUTF8()) { report, _ in
            body(report)
            return true
        }
    }
}
