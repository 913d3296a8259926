import HangarModel

/// Turns the numbers in a bundle's rows into the cells that an export would have.
struct BundleCells {
    enum Meaning: Hashable {
        case number, text, thread, process
        case stack(BundleStacks.Shape)
        /// A node of SwiftUI's graph: a typed array whose first item is its label.
        case node

        /// Types whose values are arrays, though an export shows them as text, by rules that only Instruments knows.
        private static let compoundMarks: [String] = [
            "Array", "Set", "Narrative", "Metadata", "Formatted", "Hierarchy",
        ]

        /// Nil where Hangar cannot read such a type.
        init?(of field: Columns.Field, in part: Recording.Part, type: String, size: Int) {
            switch field {
            case .source where part == .updateCauses, .name where part == .updateCauses:
                guard size == 4, type.hasSuffix("Metadata") else { return nil }
                self = .node
            case .time, .duration, .weight, .wait, .id, .sourceID, .isSystem: self = .number
            case .thread where type == "Thread": self = .thread
            case .process where type == "Process": self = .process
            case .thread, .process: return nil
            case .stack:
                guard let shape = BundleStacks.Shape(rawValue: type) else { return nil }
                self = .stack(shape)
            case .state, .name, .detail, .category, .subsystem, .type, .rootCause, .source:
                guard size == 4, !Self.compoundMarks.contains(where: type.contains) else { return nil }
                self = .text
            }
        }
    }

    var builder = RecordingBuilder()
    var stacks: BundleStacks
    var processNames: [Int: String]
    var threadNames: [Int: String]
    private(set) var danglingReferences: Int = 0
    let values: UniquedValues

    init(files: BundleFiles, details: RunDetails, values: UniquedValues) {
        self.values = values
        stacks = BundleStacks(files: files, details: details, values: values)
        processNames = details.processNames
        threadNames = details.threadNames
    }

    mutating func cell(_ value: UInt64, meaning: Meaning) -> Cell {
        let cell: Cell? =
            switch meaning {
            case .number: value <= Cell.largest ? Cell(.number, Int(value)) : .absent
            case .text: values.string(value).map { builder.text(ArraySlice($0.utf8)) }
            case .node: values.firstText(inTypedArray: value).map { builder.text(ArraySlice($0.utf8)) }
            case .process: process(value)
            case .thread: thread(value)
            case .stack(let shape):
                stacks.stack(value, as: shape, in: &builder.recording.stacks).map { Cell(.stack, index: $0) }
            }
        if cell == nil { danglingReferences += 1 }
        return cell ?? .absent
    }

    /// An array that starts with its id.
    private mutating func process(_ reference: UInt64) -> Cell? {
        guard let id = values.array(reference)?.first, id <= Cell.largest else { return nil }
        return builder.process(processNames[Int(id)] ?? "Process \(id)", [Cell(.number, Int(id))])
    }

    /// An array of its id and its process.
    private mutating func thread(_ reference: UInt64) -> Cell? {
        guard let parts = values.array(reference), parts.count >= 2, parts[0] <= Cell.largest else { return nil }
        let children: ArraySlice<Cell> = [Cell(.number, Int(parts[0])), process(parts[1]) ?? .absent]
        return builder.thread(threadNames[Int(parts[0])] ?? "Thread", children)
    }
}
