import HangarModel

/// Turns the elements inside a row into its cells, following references.
struct CellReader {
    private struct Open {
        var role: CellTypes.Role
        var id: Int?
        /// Known at once for a reference.
        var cell: Cell?
        /// Where its children start in `cells`, and its `fmt` and then its text in `bytes`.
        let firstChild: Int
        let firstByte: Int
        var firstTextByte: Int
    }

    /// A longer text is cut to this many bytes.
    private static let textLimit: Int = 16_384

    /// The row's cells so far, then those of each open element's children.
    private(set) var cells: [Cell] = []
    /// Whether a cell's tag is not its column's type.
    private(set) var strays: Bool = false
    private(set) var danglingReferences: Int = 0
    var stacks = StackReader()

    private var columns: [Columns.Column] = []
    private var types = CellTypes(wanted: [])
    private var definitions = Definitions()
    private var open: [Open] = []
    private var bytes: [UInt8] = []
    private var takesText: Bool = false

    mutating func startTable(_ layout: Columns) {
        columns = layout.columns
        types = CellTypes(wanted: layout.wantedTypes)
    }

    mutating func startRow() {
        cells.removeAll(keepingCapacity: true)
        strays = false
    }

    /// Most of an export is bare references, which need nothing kept open.
    mutating func addEmpty(_ tag: XMLTag, in builder: inout RecordingBuilder) throws(TraceError) {
        guard tag.attributes.count == 1, tag.attributes[0].key == XMLTag.ref else {
            open(tag, in: &builder)
            return try close(in: &builder)
        }
        if open.isEmpty, cells.count < columns.count, columns[cells.count].typeHash != tag.hash { strays = true }
        takesText = false
        keep(definition(UnsafeRawBufferPointer(tag.attributes[0].value)))
    }

    mutating func open(_ tag: XMLTag, in builder: inout RecordingBuilder) {
        let type: CellTypes.Entry = types.entry(for: tag)
        var element = Open(
            role: type.role, firstChild: cells.count, firstByte: bytes.count, firstTextByte: bytes.count)
        if open.isEmpty, cells.count < columns.count, type.role != .sentinel {
            if columns[cells.count].typeHash != type.hash { strays = true }
            if type.role == .other, columns[cells.count].isWanted { element.role = .wanted }
        }
        for attribute in tag.attributes {
            let value = UnsafeRawBufferPointer(attribute.value)
            if attribute.key == XMLTag.ref {
                element.cell = definition(value)
            } else if attribute.key == XMLTag.id {
                element.id = Self.number(in: value)
            } else if element.role != .other, attribute.key == XMLTag.fmt {
                bytes.append(contentsOf: UnsafeRawBufferPointer(rebasing: value.prefix(Self.textLimit)))
                element.firstTextByte = bytes.count
            }
        }
        if element.cell == nil {
            switch type.role {
            case .binary: element.cell = stacks.binary(tag, in: &builder.recording)
            case .frame: stacks.openFrame(tag, in: &builder.recording)
            case .source: stacks.line = tag["line"].flatMap { Int32($0) } ?? 0
            default: break
            }
        }
        takesText = element.cell == nil
        open.append(element)
    }

    mutating func text(_ text: UnsafeRawBufferPointer) {
        guard takesText, let start = open.last?.firstTextByte else { return }
        bytes.append(contentsOf: UnsafeRawBufferPointer(rebasing: text.prefix(Self.textLimit - (bytes.count - start))))
    }

    mutating func close(in builder: inout RecordingBuilder) throws(TraceError) {
        let element: Open = open.removeLast()
        takesText = false
        let cell: Cell = if let known = element.cell { known } else { try value(of: element, in: &builder) }
        cells.removeLast(cells.count - element.firstChild)
        bytes.removeLast(bytes.count - element.firstByte)
        if let id = element.id { try definitions.define(id, as: cell) }
        keep(cell)
    }

    /// Past the deepest stack there can be, more children change nothing.
    private mutating func keep(_ cell: Cell) {
        if cells.count - (open.last?.firstChild ?? 0) <= CallTree.depthLimit { cells.append(cell) }
    }

    private mutating func value(of element: Open, in builder: inout RecordingBuilder) throws(TraceError) -> Cell {
        let children: ArraySlice<Cell> = cells[element.firstChild...]
        let shown: ArraySlice<UInt8> = bytes[element.firstByte..<element.firstTextByte]
        let text: ArraySlice<UInt8> = bytes[element.firstTextByte...]
        switch element.role {
        case .sentinel, .binary: return .absent
        case .process: return builder.process(String(decoding: shown, as: UTF8.self), children)
        case .thread: return builder.thread(String(decoding: shown, as: UTF8.self), children)
        case .source: return stacks.source(file: children.first?[.text] ?? -1)
        case .frame: return stacks.closeFrame(children, in: &builder.recording)
        case .addresses: return stacks.addresses(text)
        case .node: return children.first ?? builder.text(shown)
        case .string: return builder.text(text.isEmpty ? shown : text)
        case .backtrace, .taggedBacktrace, .rawBacktrace:
            if let inner = children.first, inner.holds(.stack) { return inner }
            let shape: StackReader.Shape =
                element.role == .taggedBacktrace ? .tagged : open.last?.role == .taggedBacktrace ? .wrapped : .plain
            return element.role == .rawBacktrace || children.contains { $0.holds(.addresses) }
                ? try stacks.stack(ofAddresses: children, shown: shown, in: &builder.recording)
                : try stacks.stack(ofFrames: children, shape: shape, in: &builder.recording)
        case .wanted, .other:
            if let number = text.withUnsafeBytes(Self.number) { return Cell(.number, number) }
            return element.role == .other ? .absent : builder.text(shown.isEmpty ? text : shown)
        }
    }

    private mutating func definition(_ reference: UnsafeRawBufferPointer) -> Cell {
        let cell: Cell = Self.number(in: reference).map { definitions[$0] } ?? .undefined
        if cell == .undefined { danglingReferences += 1 }
        return cell
    }

    /// Nil unless it is all digits, and fits a cell.
    private static func number(in text: UnsafeRawBufferPointer) -> Int? {
        guard !text.isEmpty, text.count < 20 else { return nil }
        var number: UInt64 = 0
        for byte in text {
            guard byte &- UInt8(ascii: "0") < 10 else { return nil }
            number = number &* 10 &+ UInt64(byte &- UInt8(ascii: "0"))
        }
        return number <= Cell.largest ? Int(number) : nil
    }
}
