import HangarModel

/// Where in a table's rows each wanted value is. Cells go by position, and only a column's mnemonic is dependable.
struct Columns {
    enum Field: Int, CaseIterable {
        case time, duration, thread, process, state, weight, stack, wait, name, detail, category, subsystem
        case id, type, isSystem, rootCause, source, sourceID
    }

    struct Column {
        let typeHash: UInt64
        let isWanted: Bool
    }

    let columns: [Column]
    let wantedTypes: Set<String>
    /// The mnemonic of a column without which the rows mean nothing, if the table lacks one.
    let lacking: String?
    let weightUnit: Recording.WeightUnit
    private let places: [Int?]

    init(_ schema: [(mnemonic: String, type: String)], for part: Recording.Part) {
        let (needed, optional): (Names, Names) = Self.names(for: part)
        let places: [Int?] = Field.allCases.map { field in
            (needed[field] ?? optional[field] ?? []).lazy.compactMap { name in schema.firstIndex { $0.mnemonic == name }
            }
            .first
        }
        self.places = places
        columns = schema.indices.map {
            Column(typeHash: XMLTag.hash(schema[$0].type), isWanted: places.contains($0))
        }
        wantedTypes = Set(places.compactMap { $0.map { schema[$0].type } })
        lacking = Field.allCases.first { needed[$0] != nil && places[$0.rawValue] == nil }.flatMap { needed[$0]?.first }
        weightUnit =
            places[Field.weight.rawValue].map { schema[$0].type == "cycle-weight" ? .cycles : .nanoseconds } ?? .samples
    }

    subscript(field: Field, in cells: [Cell]) -> Cell { places[field.rawValue].map { cells[$0] } ?? .absent }

    func place(of field: Field) -> Int? { places[field.rawValue] }

    /// Whether a part's rows mean nothing without this field.
    static func needs(_ field: Field, for part: Recording.Part) -> Bool { names(for: part).needed[field] != nil }

    /// The mnemonics that a field goes by.
    private typealias Names = [Field: [String]]

    private static func names(for part: Recording.Part) -> (needed: Names, optional: Names) {
        let span: Names = [.time: ["start"], .duration: ["duration"]]
        let thread: [String] = ["thread", "start-thread"]
        switch part {
        case .samples:
            return (
                [.time: ["time"], .stack: ["stack", "backtrace", "cp-user-callstack"]],
                [.thread: thread, .state: ["thread-state"], .weight: ["weight"]]
            )
        case .hangs: return (span, [.thread: thread, .type: ["hang-type"]])
        case .hitches:
            return (
                span,
                [
                    .process: ["process"], .isSystem: ["is-system"], .id: ["swap-id"], .source: ["display"],
                    .detail: ["narrative-description", "type-label"], .wait: ["latency-allowed"],
                ]
            )
        case .threadStates: return (span.merging([.thread: thread, .state: ["state"]]) { $1 }, [:])
        case .systemCalls:
            return (
                span.merging([.name: ["syscall", "call"]]) { $1 },
                [.thread: thread, .detail: ["path"], .stack: ["backtrace", "stack"], .wait: ["waittime"]]
            )
        case .signposts:
            return (
                [.time: ["start", "time"], .name: ["name"]],
                [
                    .duration: ["duration"], .thread: thread, .process: ["process"], .category: ["category"],
                    .subsystem: ["subsystem"], .id: ["identifier"], .type: ["event-type"], .detail: ["scope"],
                ]
            )
        case .updates:
            return (
                span,
                [
                    .thread: thread, .id: ["id"], .type: ["update-type"], .name: ["view-name"],
                    .detail: ["description"], .rootCause: ["root-causes"],
                ]
            )
        case .updateGroups: return (span, [.thread: thread, .name: ["label"]])
        case .updateCauses:
            return (
                [.time: ["timestamp"], .source: ["source-node"], .name: ["destination-node"]],
                [.sourceID: ["source-node-event-id"], .id: ["destination-node-event-id"]]
            )
        case .changes: return ([.time: ["timestamp"], .name: ["description"]], [.id: ["id"], .stack: ["backtrace"]])
        case .leaks: return ([:], [:])
        }
    }
}
