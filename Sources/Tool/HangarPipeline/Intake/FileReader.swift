import Foundation
import HangarFiles
import HangarFormats
import HangarModel
import HangarStore

/// A report with where it was found: the file on disk, and the path down to it, which is longer inside an archive.
package struct FoundReport: Sendable {
    package var report: Report
    package let file: String
    package let path: String
}

/// Turns files into reports, and keeps notes on those that give none. One thread uses it at a time.
final class FileReader {
    private(set) var notes = Inputs()
    let reader: ReportReader
    private let noteLimit: Int

    /// A file with one of these endings was meant to be a report, so its being something else is a fault.
    private static let reportEndings: Set<Substring> = ["json", "jsonl", "ndjson", "ips", "crash", "envelope"]

    init(envelopeKeys: EnvelopeKeys, keepsText: Bool, noteLimit: Int = .max) {
        self.noteLimit = noteLimit
        reader = ReportReader(envelopeKeys: envelopeKeys, keepsText: keepsText)
    }

    /// `found` returns whether to go on.
    func read(_ file: FileListing.File, through pipe: PipeCopy?, found: (FoundReport) -> Bool) {
        let runs = RunEntries(of: file, unpack: pipe?.visit ?? { Unwrapper.visit(file.path, $0) })
        read(file.path, isNamed: file.isNamed, unpack: { runs.visit($0).forEach(self.warn) }, found: found)
    }

    func takeNotes() -> Inputs {
        defer { notes = Inputs() }
        return notes
    }

    /// Reads whatever `unpack` visits, as the file of this name.
    func read(
        _ name: String, isNamed: Bool, unpack: @escaping (Unwrapper.Visitor) -> Void, found: (FoundReport) -> Bool
    ) {
        var goesOn = true
        var entries = 0
        unpack { path, content in
            entries += 1
            do {
                let faults = reader.read(try content.get().asUTF8()) { report, warnings in
                    for warning in warnings { warn(Inputs.Note(path: path, reason: warning)) }
                    goesOn = found(FoundReport(report: report, file: name, path: path))
                    return goesOn
                }
                for fault in faults { note(fault, at: path, isNamed: isNamed && path == name) }
            } catch {
                notes.rejected.append(Inputs.Note(path: path, reason: "\(error)"))
            }
            if notes.rejected.count > noteLimit { notes.rejected.removeSubrange(noteLimit...) }
            return goesOn
        }
        if entries == 0 {
            notes.rejected.append(Inputs.Note(path: name, reason: "is an archive with no files in it"))
        }
    }

    /// Keeps a file of a million payloads with one oddity each from making a million notes.
    private func warn(_ note: Inputs.Note) {
        let earlier = notes.warnings.suffix(10)
        let isFull = earlier.count == 10 && earlier.first?.path == note.path
        if !isFull, !earlier.contains(note) { notes.warnings.append(note) }
    }

    private func note(_ fault: ReadFault, at path: String, isNamed: Bool) {
        let note = Inputs.Note(
            path: path, reason: (fault.line.map { "line \($0) " } ?? "") + "\(fault.error)")
        let endings = (path.lowercased().split(separator: "/").last ?? "").split(separator: ".")
            .dropFirst()
        let isOtherFile = fault.line == nil && [.notJSON, .empty].contains(fault.error as? ReadError)
        let isOtherReport: Bool = if case ReadError.otherReport = fault.error { true } else { false }
        let isPlainlyOther = isOtherReport || isOtherFile && !endings.contains(where: Self.reportEndings.contains)
        let isNotKept: Bool = if case ReadError.notKept = fault.error { true } else { false }
        if !isNamed && isPlainlyOther || isNotKept {
            notes.skipped.append(note)
        } else {
            notes.rejected.append(note)
        }
    }
}
