import Foundation
import HangarModel

/// Reads the XML of `xctrace export`, a document after another, into one recording.
///
/// | Limit | |
/// |---|--:|
/// | Size of an export | None. Memory follows its rows and distinct values: see Performance |
/// | A zipped bundle's tables and names; one of a bundle's files, unpacked | 2 GB each |
/// | A pprof or speedscope file; a line of another profile | 256 MB; 16 MB |
/// | Depth of elements, attributes and size of a tag | 64, 256, 16 MB |
/// | Tables in all, columns in one | 1,000 each |
/// | Frames in a stack, distinct calls in all stacks | 50,000, 50 million |
/// | How far an id may run ahead of those before it | 10 million |
/// | A cell's text | Cut at 16 kB |
/// | A time | 104 days; a row with a later one is left out, with a warning |
package final class InstrumentsReader: XMLHandler {
    /// Each text is worded to follow a file's name.
    package enum Problem: Equatable {
        case warning(String)
        case refusal(String)
    }

    package struct Outcome {
        /// Whether it had a table or a table of contents, or was whole and had neither.
        package let gaveSomething: Bool
        package let problems: [Problem]
    }

    /// How far into a file an export may start.
    package static let headLength: Int = 4096

    private var document = DocumentReader(RecordingBuilder())
    private var stream: XMLStream?
    private var runs: [ContentsReader.Run] = []

    package init() {}

    /// Where an export starts among a file's first bytes, past anything that a shell or a log put above it.
    package static func start(in head: UnsafeRawBufferPointer) -> Int? {
        let bytes = Data(head.prefix(headLength))
        let places: [Int?] = ["<trace-query-result", "<trace-toc", "<?xml", "<!DOCTYPE"].map {
            bytes.range(of: Data($0.utf8))?.lowerBound
        }
        guard places[0] != nil || places[1] != nil || places[3] != nil && bytes.range(of: Data("E trace-".utf8)) != nil
        else { return nil }
        return places.compactMap(\.self).min()
    }

    /// The name of the table that an export starts with, if a run has only one such.
    package static func soleTable(in head: UnsafeRawBufferPointer) -> String? {
        let name = Line(head.prefix(headLength)).cut(at: "<schema name=\"")?.after.cut(at: "\"")?.before.string
        return name.flatMap { Recording.Part.signposts.schemas.contains($0) ? nil : $0 }
    }

    /// `origin` is where in its file the document starts.
    package func begin(path: String, origin: Int) {
        document.builder.path = path
        document.tables.cells.stacks.names = document.builder.names
        stream = XMLStream(handler: self, origin: origin)
    }

    /// Once the document has ended, returns how many of these bytes were part of it. No bytes mean that no more come.
    package func feed(_ bytes: UnsafeRawBufferPointer) throws(TraceError) -> Int? { try stream?.feed(bytes) }

    /// The rows that were whole are kept, whatever stopped the document.
    package func end(isWhole: Bool) -> Outcome {
        stream = nil
        let outcome: Outcome = document.end(isWhole: isWhole)
        if runs.isEmpty { runs = document.contents.runs }
        document.builder.names = document.tables.cells.stacks.names
        document = DocumentReader(document.builder)
        return outcome
    }

    /// The warnings are about files that seem not to belong together.
    package func finish() -> (recording: Recording, warnings: [Inputs.Note]) {
        document.builder.finish()
        var recording: Recording = document.builder.recording
        let number: Int? = document.builder.run
        var named: [(path: String, ids: Set<Int>)] = recording.tables.filter { $0.use == .used }.compactMap { table in
            document.builder.processesByPath[table.path].map {
                (table.path, Set($0.compactMap { recording.processes[$0].id }))
            }
        }
        if let run = runs.first(where: { number == nil || $0.number == number }) {
            recording.setup = run.setup
            recording.context.device = run.device
            recording.context.os = run.os
            if let id = run.setup.target?.id { named.insert(("the table of contents", [id]), at: 0) }
        }
        named.removeAll { $0.ids.isEmpty }
        let warnings: [Inputs.Note] = named.dropFirst().filter { $0.ids.isDisjoint(with: named[0].ids) }.map {
            Inputs.Note(
                path: $0.path,
                reason: "has no process in common with \(named[0].path), so it may be of another recording")
        }
        return (recording, warnings)
    }

    func open(_ tag: XMLTag, isEmpty: Bool) throws(TraceError) { try document.open(tag, isEmpty: isEmpty) }
    func text(_ bytes: UnsafeRawBufferPointer) { document.text(bytes) }
    func close() throws(TraceError) { try document.close() }
}

extension DocumentReader {
    fileprivate mutating func end(isWhole: Bool) -> InstrumentsReader.Outcome {
        tables.finish(isWhole: false, in: &builder)
        var problems: [InstrumentsReader.Problem] = tables.problems
        if case let count = tables.cells.danglingReferences, count > 0 {
            problems.append(
                .warning("refers to values that it never defined (\(count) in all), which count as unknown"))
        }
        if isWhole, !isContents, !tables.hasTable {
            problems.append(
                .warning("names no table and has no rows: the recording may lack the one that was asked for"))
        }
        return InstrumentsReader.Outcome(
            gaveSomething: isWhole || tables.hasTable || !contents.runs.isEmpty, problems: problems)
    }
}
