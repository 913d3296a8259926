import HangarModel

/// Decides what becomes of each table in one document, and adds the rows of those that are used.
struct TableReader {
    var cells = CellReader()
    /// The run that the open node's path names.
    var run: Int?
    private(set) var problems: [InstrumentsReader.Problem] = []
    private(set) var hasTable: Bool = false

    private var schema: (name: String, columns: [(mnemonic: String, type: String)])?
    private var columns: Columns?
    /// The open table's place in the recording's tables, and its part if its rows are wanted.
    private var place: Int?
    private var part: Recording.Part?
    /// Whether the node had no schema of its own, so that only its cells' tags tell that it is like the one before.
    private var isGuess: Bool = false
    private var timeless: Int = 0
    private var misshapen: Int = 0

    mutating func start(
        _ name: String, columns list: [(mnemonic: String, type: String)], in builder: inout RecordingBuilder
    ) {
        finish(isWhole: true, in: &builder)
        var table = Recording.Table(name: name, path: builder.path)
        table.columns = list.count
        schema = (name, list)
        columns = table.part.map { Columns(list, for: $0) }
        place = builder.recording.tables.count
        part = nil
        isGuess = false
        hasTable = true
        builder.recording.tables.append(table)
        if let columns { cells.startTable(columns) }
    }

    /// Returns whether the row's cells are wanted.
    mutating func openRow(_ tag: XMLTag, in builder: inout RecordingBuilder) -> Bool {
        if place == nil {
            let earlier: (name: String, columns: [(mnemonic: String, type: String)])? = schema
            let name: String = tag["leaked-object"] != nil ? "leaks" : earlier?.name ?? "track details"
            start(name, columns: earlier?.columns ?? [], in: &builder)
            isGuess = earlier != nil
        }
        guard let place else { return false }
        if builder.recording.tables[place].rows == 0, part == nil { admit(place, in: &builder) }
        if part == .leaks, !builder.addLeak(tag) { misshapen += 1 }
        cells.startRow()
        return part != nil && part != .leaks
    }

    mutating func closeRow(in builder: inout RecordingBuilder) {
        guard let place else { return }
        builder.recording.tables[place].rows += 1
        guard let part, part != .leaks, let columns else { return }
        if isGuess, cells.strays || cells.cells.count != columns.columns.count {
            refuse("has a further table with no schema: export one table at a time", in: &builder)
        } else if cells.cells.count != columns.columns.count {
            misshapen += 1
        } else if !builder.add(TableRow(columns: columns, cells: cells.cells), to: part) {
            timeless += 1
        }
    }

    mutating func finish(isWhole: Bool, in builder: inout RecordingBuilder) {
        guard let place else { return }
        builder.recording.tables[place].isWhole = isWhole
        let name: String = builder.recording.tables[place].name
        for (count, fault) in [(timeless, "with no usable time"), (misshapen, "with missing or surplus values")]
        where count > 0 {
            problems.append(.warning("left out \(count) of the \(name) rows, \(fault)"))
        }
        self.place = nil
        part = nil
        timeless = 0
        misshapen = 0
    }

    /// A table is judged at its first row, so that an empty one never displaces another.
    private mutating func admit(_ place: Int, in builder: inout RecordingBuilder) {
        let table: Recording.Table = builder.recording.tables[place]
        guard table.use == .used, let wanted = table.part else { return }
        if let lacking = columns?.lacking {
            return refuse("has a \(table.name) table with no \(lacking) column", in: &builder)
        }
        if let run, let first = builder.run, run != first {
            return refuse("is of run \(run), and the tables before it are of run \(first)", in: &builder)
        }
        if let rival = builder.recording.table(of: wanted), rival.rows > 0 {
            if rival.name == table.name {
                guard wanted == .signposts || isGuess && rival.path == table.path else {
                    return refuse(
                        "repeats the \(table.name) table of \(rival.path): give one recording at a time", in: &builder)
                }
            } else if wanted.schemas.first(where: [rival.name, table.name].contains) == rival.name {
                builder.recording.tables[place].use = .superseded
                return
            } else {
                builder.clear(wanted)
                for index in 0..<place where builder.recording.tables[index].name == rival.name {
                    if builder.recording.tables[index].use == .used {
                        builder.recording.tables[index].use = .superseded
                    }
                }
            }
        }
        if wanted == .samples, let columns { builder.recording.weightUnit = columns.weightUnit }
        part = wanted
        builder.run = builder.run ?? run
    }

    private mutating func refuse(_ reason: String, in builder: inout RecordingBuilder) {
        if let place { builder.recording.tables[place].use = .refused }
        problems.append(.refusal(reason))
        part = nil
    }
}
