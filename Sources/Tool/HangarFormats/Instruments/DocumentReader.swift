import Foundation
import HangarModel

/// Follows the structure of one export: `node`, `schema` and `row`, or a table of contents.
struct DocumentReader {
    private static let tableLimit: Int = 1000
    private static let columnLimit: Int = 1000

    var builder: RecordingBuilder
    var tables = TableReader()
    var contents = ContentsReader()
    private(set) var isContents: Bool = false

    /// The open elements, down to a row.
    private var names: [String] = []
    private var depthInRow: Int = 0
    private var wantsCells: Bool = false
    private var text: [UInt8] = []
    private var schema: (name: String, columns: [(mnemonic: String, type: String)]) = ("", [])

    init(_ builder: consuming RecordingBuilder) {
        self.builder = builder
    }

    mutating func open(_ tag: XMLTag, isEmpty: Bool) throws(TraceError) {
        if depthInRow == 0 {
            try openOutsideRows(tag)
            if isEmpty { try close() }
        } else if isEmpty {
            if wantsCells { try tables.cells.addEmpty(tag, in: &builder) }
        } else {
            depthInRow += 1
            if wantsCells { tables.cells.open(tag, in: &builder) }
        }
    }

    private mutating func openOutsideRows(_ tag: XMLTag) throws(TraceError) {
        guard builder.recording.tables.count <= Self.tableLimit else {
            throw .pastLimit("more than \(Self.tableLimit) tables")
        }
        let name: String = tag.name
        text.removeAll(keepingCapacity: true)
        if names.isEmpty {
            guard name == "trace-query-result" || name == "trace-toc" else { throw .notAnExport }
            isContents = name == "trace-toc"
        } else if isContents {
            contents.open(tag, named: name, parents: names.dropFirst())
        } else if name == "row" {
            depthInRow = 1
            wantsCells = tables.openRow(tag, in: &builder)
            return
        } else if name == "node" {
            let path: [String] = tag["xpath"]?.components(separatedBy: "/run[") ?? []
            tables.run = path.count > 1 ? Int(path[1].prefix(while: \.isNumber)) : nil
        } else if name == "schema" {
            schema = (tag["name"] ?? "unnamed", [])
        } else if name == "col" {
            guard schema.columns.count < Self.columnLimit else {
                throw .pastLimit("more than \(Self.columnLimit) columns")
            }
            schema.columns.append(("", ""))
        }
        names.append(name)
    }

    mutating func text(_ bytes: UnsafeRawBufferPointer) {
        if depthInRow == 0 {
            if text.count < 1000 { text += bytes.prefix(1000) }
        } else if wantsCells {
            tables.cells.text(bytes)
        }
    }

    mutating func close() throws(TraceError) {
        if depthInRow > 0 {
            depthInRow -= 1
            if depthInRow == 0 { return tables.closeRow(in: &builder) }
            if wantsCells { try tables.cells.close(in: &builder) }
            return
        }
        let name: String = names.removeLast()
        let value = String(decoding: text, as: UTF8.self).trimmingCharacters(in: .whitespacesAndNewlines)
        if isContents { return contents.close(name, parent: names.last, text: value) }
        switch (name, schema.columns.indices.last) {
        case ("mnemonic", let last?): schema.columns[last].mnemonic = value
        case ("engineering-type", let last?): schema.columns[last].type = value
        case ("schema", _): tables.start(schema.name, columns: schema.columns, in: &builder)
        case ("node", _), ("trace-query-result", _): tables.finish(isWhole: true, in: &builder)
        default: break
        }
    }
}
