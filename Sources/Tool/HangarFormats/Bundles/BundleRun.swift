import HangarModel

/// Reads the tables of one run in a bundle into a recording.
struct BundleRun {
    /// Each reads on from the bundle's name.
    private(set) var warnings: [String] = []
    private(set) var refusals: [String] = []

    private var files: BundleFiles
    private let details: RunDetails
    private let stores: [BundleStore]
    private var cells: BundleCells

    init(_ number: Int, of packed: BundleFiles, form: Archived?) throws(BundleError) {
        let folder = "corespace/run\(number)/core"
        var stores: [BundleStore] = []
        for name in packed.names(in: "\(folder)/stores") {
            do { stores.append(try BundleStore(folder: "\(folder)/stores/\(name)", in: packed)) } catch {
                refusals.append("\(error)")
            }
        }
        // The samples and the arrays that hold their stacks are most of a run.
        let samples: BundleStore? = stores.offering(.samples).first { $0.rowCount > 0 }
        var files = packed
        let fileOfArrays = UniquedValues.largestFile(in: "\(folder)/uniquing")
        files.unpack([fileOfArrays, samples?.fileOfRows].compactMap(\.self))
        let hasGraph: Bool = stores.offering(.updateCauses).contains { $0.rowCount > 0 }
        let values = try UniquedValues(folder: "\(folder)/uniquing", in: files, withTypedArrays: hasGraph)
        files.discardUnpacked(fileOfArrays)
        self.files = files
        self.stores = stores
        details = RunDetails(run: number, form: form)
        cells = BundleCells(files: packed, details: details, values: values)
    }

    /// Nil where it has rows, and none could be read.
    mutating func read() -> Recording? {
        cells.builder.path = files.path
        details.describe(&cells.builder.recording)
        cells.builder.recording.setup.schemas = stores.map(\.name)
        cells.builder.recording.setup.isFromBundle = true
        readNames()
        for part in Recording.Part.allCases { read(part) }
        listUnusedTables()
        if let hangs = stores.first(where: { Recording.Part.hangs.schemas.contains($0.name) }) {
            let attributes = (try? files.archive("\(hangs.folder)/spec.plist"))?["root"]?["attributes"]
            cells.builder.recording.setup.hangThreshold = attributes?["hangs-threshold"]?.integer.map {
                Double($0) / 1000
            }
        }
        warnings += cells.stacks.problems.sorted()
        if cells.danglingReferences > 0 {
            warnings.append(
                "refers to values that it lacks (\(cells.danglingReferences) in all), which count as unknown")
        }
        cells.builder.finish()
        var recording = cells.builder.recording
        recording.stacks.names = cells.stacks.names
        return refusals.isEmpty || recording.tables.contains { $0.use == .used && $0.rows > 0 } ? recording : nil
    }

    /// Takes the best table that has rows and can be read. Signposts are in a table for each filter that was asked for.
    private mutating func read(_ part: Recording.Part) {
        let offered = stores.offering(part)
        var used: String?
        for store in offered where store.rowCount > 0 {
            var table = Recording.Table(name: store.name, path: files.path)
            table.columns = store.columns.count
            table.rows = store.rowCount
            table.isWhole = true
            if let used, part != .signposts || used != store.name {
                table.use = .superseded
            } else {
                do {
                    table.rows = try addRows(of: store, to: part)
                    table.isWhole = table.rows == store.rowCount
                    if !table.isWhole {
                        warnings.append("is cut off: \(store.rowCount - table.rows) of its \(store.name) rows are lost")
                    }
                    used = store.name
                } catch {
                    table.use = .refused
                    refusals.append("\(error)" + (details.instrumentsVersion.map { " (Instruments \($0))" } ?? ""))
                }
            }
            cells.builder.recording.tables.append(table)
        }
        guard let first = offered.first, offered.allSatisfy({ $0.rowCount == 0 }) else { return }
        var table = Recording.Table(name: first.name, path: files.path)
        table.isWhole = true
        cells.builder.recording.tables.append(table)
    }

    private mutating func listUnusedTables() {
        let counts = Dictionary(stores.map { ($0.name, min($0.rowCount, Int(Int32.max))) }, uniquingKeysWith: +)
        for (name, rows) in counts.sorted(by: { $0.key < $1.key }) where rows > 0 {
            var table = Recording.Table(name: name, path: files.path)
            table.rows = rows
            table.isWhole = true
            if table.part == nil { cells.builder.recording.tables.append(table) }
        }
    }

    /// Returns how many rows the file has.
    private mutating func addRows(of store: BundleStore, to part: Recording.Part) throws(BundleError) -> Int {
        let columns = Columns(
            store.columns.map { ($0.mnemonic, $0.type == "CycleWeight" ? "cycle-weight" : $0.type) }, for: part)
        if let lacking = columns.lacking { throw BundleError("has \(store.name) rows with no \(lacking) column") }
        let (view, starts, slots) = try store.rows(in: files)
        files.discardUnpacked(store.fileOfRows)
        var wanted: [(place: Int, slot: BundleStore.Slot, meaning: BundleCells.Meaning)] = []
        for field in Columns.Field.allCases {
            guard let place = columns.place(of: field) else { continue }
            let column = store.columns[place]
            if let slot = slots[place],
                let meaning = BundleCells.Meaning(of: field, in: part, type: column.type, size: slot.size)
            {
                wanted.append((place, slot, meaning))
            } else if Columns.needs(field, for: part) {
                throw BundleError(
                    "has \(store.name) rows whose \(column.mnemonic) is of the type \(column.type), which Hangar does not know"
                )
            }
        }
        if part == .samples {
            cells.builder.recording.weightUnit = columns.weightUnit
            cells.builder.recording.samples.reserveCapacity(starts.underestimatedCount)
        }

        var row = TableRow(columns: columns, cells: [Cell](repeating: .absent, count: store.columns.count))
        var known = [KnownCells](repeating: KnownCells(), count: wanted.count)
        var (count, timeless) = (0, 0)
        for start in starts {
            for (index, column) in wanted.enumerated() {
                guard let value = column.slot.value(inRowAt: start, of: view) else {
                    row.cells[column.place] = .absent
                    continue
                }
                let isReference: Bool = if case .number = column.meaning { false } else { true }
                if isReference, let cell = known[index][value] {
                    row.cells[column.place] = cell
                } else {
                    row.cells[column.place] = cells.cell(value, meaning: column.meaning)
                    if isReference { known[index][value] = row.cells[column.place] }
                }
            }
            count += 1
            if !cells.builder.add(row, to: part) { timeless += 1 }
        }
        if timeless > 0 { warnings.append("left out \(timeless) of the \(store.name) rows, with no usable time") }
        return count
    }

    /// Two tables name the processes and the threads. Some bundles lack both.
    private mutating func readNames() {
        for store in stores where store.rowCount > 0 && ["process-info", "thread-info"].contains(store.name) {
            guard let (view, starts, slots) = try? store.rows(in: files) else { continue }
            let named = Dictionary(zip(store.columns.map(\.mnemonic), slots)) { $1 }.compactMapValues(\.self)
            for start in starts {
                let value: (String) -> UInt64? = { named[$0]?.value(inRowAt: start, of: view) }
                if let id = value("tid").map(Int.init(clamping:)) {
                    // A name is a pair of its thread and its text.
                    let name =
                        value("main-thread") == 1
                        ? "Main Thread" : value("name").flatMap { cells.values.string($0 >> 32) }
                    cells.threadNames[id] =
                        cells.threadNames[id] == "Main Thread" ? "Main Thread" : name ?? cells.threadNames[id]
                } else if let id = value("pid").map(Int.init(clamping:)), cells.processNames[id] == nil {
                    cells.processNames[id] = value("process-name").flatMap(cells.values.string)
                }
            }
        }
    }
}

/// The cells that a column's references have given. References count up from 0, so a list is quicker than a dictionary.
private struct KnownCells {
    private static let limit: UInt64 = 1 << 24

    private var cells: [Cell] = []

    subscript(reference: UInt64) -> Cell? {
        get { reference < cells.count && cells[Int(reference)] != .undefined ? cells[Int(reference)] : nil }
        set {
            guard reference < Self.limit, let newValue, newValue != .absent else { return }
            cells += repeatElement(.undefined, count: max(Int(reference) + 1 - cells.count, 0))
            cells[Int(reference)] = newValue
        }
    }
}
