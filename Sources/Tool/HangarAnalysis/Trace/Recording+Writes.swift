import HangarModel

extension Recording {
    /// Finds each change's writer in its stack and, where the recorder could not tell, the property too.
    package mutating func nameChanges(table: SiteTable) {
        guard !changes.isEmpty || !edges.isEmpty else { return }
        let names = StackNames(stacks, table: table)
        var known: [Int32: (property: Text, writer: Text)] = [:]
        var properties: [UInt32: Text] = [:]
        for index in changes.indices {
            let stack: Int32 = changes[index].stack
            if known[stack] == nil {
                let write = Write(names.functions(in: stack))
                known[stack] = (
                    texts.number(for: write.property ?? "an unnamed property"),
                    write.writer.map { texts.number(for: $0) } ?? -1
                )
            }
            changes[index].writer = known[stack]?.writer ?? -1
            if changes[index].property < 0, stack >= 0 { changes[index].property = known[stack]?.property ?? -1 }
            if let id = changes[index].id { properties[id] = changes[index].property }
        }
        for index in edges.indices where edges[index].kind == .change {
            edges[index].source = edges[index].sourceID.flatMap { properties[$0] } ?? texts.number(for: "a lost write")
        }
    }
}

/// What the stack at a write shows. From the inside out it holds Observation, the code that the `@Observable` macro made,
/// the property's accessor, and the function that called that.
struct Write {
    private(set) var property: String?
    private(set) var writer: String?

    /// HangarKit's collection type. It has keys in place of properties, so its writes go by the type's name.
    static let collection: String = "ObservableCollection"
    private static let accessors: [String] = [".setter", ".modify"]
    /// The suffixes of a property's own observers, which are never its writer.
    private static let observers: [String] = [".didset", ".willset"]

    /// The labels of a stack, innermost first.
    init(_ labels: some Sequence<Label>) {
        var borrowed: String?
        defer { property = property ?? borrowed }
        for label in labels {
            guard label.role != .library, let function = label.function else { continue }
            let suffix: String? = Self.accessors.first(where: function.hasSuffix)
            let owner: String? = suffix.map { String(function.dropLast($0.count)) }
            if label.unnamedIn != nil { return }
            // Of a library's accessors, the outermost is the one that the app used.
            if label.role == .passedOver {
                borrowed = function.hasPrefix(Self.collection + ".") ? Self.collection : owner ?? borrowed
            } else if let owner, property == nil || property == owner {
                property = owner
            } else if !Self.observers.contains(where: function.hasSuffix), owner?.contains("._") != true {
                writer = function
                return
            }
        }
    }
}

extension StackNames {
    /// Innermost first, inlined ones included.
    func functions(in stack: Int32) -> [Label] {
        let leaf: Int32 = attribution(of: stack).leaf
        return trie.path(from: leaf, below: -1).map { table.labels[trie.label(of: $0)] }
    }
}
