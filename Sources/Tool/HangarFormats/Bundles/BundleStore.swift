import HangarModel

/// One of a run's tables, as its schema and its descriptor give it. Its rows have one size, and follow one another.
struct BundleStore {
    struct Column {
        let mnemonic: String
        /// Such as `Backtrace`, for `XRBacktraceTypeID`.
        let type: String
        /// Set where the value is a part of the row's first field.
        let topologyField: String?
    }

    /// Where in a row a value is.
    struct Slot {
        let offset: Int
        let size: Int

        /// Nil for all ones, which is no value.
        func value(inRowAt row: Int, of view: BinaryView) -> UInt64? {
            guard size == 4 else { return view.long(at: row + offset).flatMap { $0 == .max ? nil : $0 } }
            return view.word(at: row + offset).flatMap { $0 == UInt32.max ? nil : UInt64($0) }
        }
    }

    private static let magic: Int = 0x1234_0a0a
    private static let version: Int = 3
    /// The parts of each type of field. A plain one has a single part, which takes the field's name.
    private static let fieldTypes: [Int: [(name: String?, size: Int)]] = [
        1: [(nil, 4)], 2: [(nil, 8)],
        6: [
            ("XRTraceRelativeTimestampFieldID", 8), ("XRDurationFieldID", 8), ("XRCategory1FieldID", 4),
            ("XRCategory2FieldID", 4),
        ],
        7: [("XRTraceRelativeTimestampFieldID", 8), ("XRCategory1FieldID", 4), ("XRCategory2FieldID", 4)],
    ]

    let folder: String
    let name: String
    let columns: [Column]
    let rowCount: Int
    private let descriptor: Archived?

    init(folder: String, in files: BundleFiles) throws(BundleError) {
        self.folder = folder
        let schema = SchemaReader()
        let text = try files.bytes(of: "\(folder)/schema.xml")
        let isWhole = text.withUnsafeBytes { (try? XMLStream(handler: schema, origin: 0).feed($0)) != nil }
        descriptor = try files.archive("\(folder)/bulkstore_descriptor")["root"]?["$0"]
        guard isWhole, let title = schema.name, let count = descriptor?["_props"]?["next_event_id"]?.integer, count >= 0
        else { throw BundleError("has a table in \(folder) whose description is damaged") }
        name = title
        columns = schema.columns
        rowCount = count
    }

    var fileOfRows: String { "\(folder)/bulkstore" }

    /// The file of rows, where each row that it really has starts, and each column's place in a row.
    func rows(in files: BundleFiles) throws(BundleError) -> (view: BinaryView, starts: StrideTo<Int>, slots: [Slot?]) {
        var slots: [String: Slot] = [:]
        var size: Int = 0
        for field in descriptor?["_fields"]?.items.map({ $0["$0"] }) ?? [] {
            let type = field?["_type"]?.integer ?? -1
            guard let parts = Self.fieldTypes[type] else {
                throw BundleError("has \(name) rows with the field type \(type), which Hangar does not know")
            }
            for part in parts {
                slots[part.name ?? field?["_name"]?.string ?? ""] = Slot(offset: size, size: part.size)
                size += part.size
            }
        }
        let view = BinaryView(bytes: try files.bytes(of: fileOfRows))
        guard view.word(at: 0) == Self.magic, let version = view.word(at: 4), let first = view.word(at: 12) else {
            throw BundleError("has \(name) rows that are damaged")
        }
        guard version == Self.version else {
            throw BundleError("has \(name) rows of version \(version), which Hangar does not know")
        }
        guard size > 0, view.word(at: 16) == size else {
            throw BundleError("has \(name) rows whose fields do not add up to their size")
        }
        let count = min(rowCount, max(view.bytes.count - first, 0) / size)
        return (
            view, stride(from: first, to: first + count * size, by: size),
            columns.map { slots[$0.topologyField ?? $0.mnemonic] }
        )
    }
}

extension [BundleStore] {
    /// The tables that could fill a part of a recording, best first.
    func offering(_ part: Recording.Part) -> [BundleStore] {
        part.schemas.flatMap { name in
            filter { $0.name == name }.sorted { $0.rowCount > $1.rowCount }
        }
    }
}

private final class SchemaReader: XMLHandler {
    var name: String?
    var columns: [BundleStore.Column] = []

    func open(_ tag: XMLTag, isEmpty: Bool) {
        if tag.name == "schema" { name = tag["name"] }
        guard tag.name == "column" else { return }
        let type = tag["engineeringType"]?.dropFirst("XR".count).dropLast("TypeID".count) ?? ""
        columns.append(
            BundleStore.Column(mnemonic: tag["mnemonic"] ?? "", type: String(type), topologyField: tag["topologyField"])
        )
    }

    func text(_ bytes: UnsafeRawBufferPointer) {}
    func close() {}
}
