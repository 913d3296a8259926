import HangarDigests
import HangarModel

// Facts hold numbers, and the dictionary says what each stands for: a release, a device, a label's value, a function.
// A number is the digest of its entry, so writers agree on it without asking each other, and no user's text enters SQL.

/// A row of the table `dictionary`.
package struct DictionaryEntry: Sendable {
    /// What sort of thing an entry is. The values of a dimension have that dimension's id instead.
    enum Category {
        static let account: Int64 = 1
        static let dimension: Int64 = 2
        static let blame: Int64 = 3
    }

    package let id: Int64
    let category: Int64
    let body: [UInt8]

    init(id: Int64, category: Int64, body: [UInt8]) {
        self.id = id
        self.category = category
        self.body = body
    }

    init(category: Int64, body: [UInt8]) {
        let named = Packer.pack { packer in
            packer.word(category)
            packer.raw(body)
        }
        self.init(id: Int64(digest: SHA256.digest(named)), category: category, body: body)
    }

    /// A part of an event's blame. The store knows nothing of it but the other entries that it refers to.
    package init(references: [Int64] = [], content: (inout Packer) -> Void) {
        let body = Packer.pack { packer in
            packer.words(references)
            content(&packer)
        }
        self.init(category: Category.blame, body: body)
    }

    init(_ dimension: ReportDimension) {
        self.init(category: Category.dimension, body: Array(dimension.name.utf8))
    }

    package func unpack<Value>(_ read: (_ references: [Int64], _ content: inout Unpacker) -> Value) throws -> Value {
        try body.withUnsafeBytes { bytes in try Unpacker.unpack(bytes) { read($0.words(), &$0) } }
    }

    /// Those of these entries that neither a fact nor an entry in use refers to.
    static func unused(_ entries: [DictionaryEntry], besides usedByFacts: Set<Int64>) throws -> [DictionaryEntry] {
        var used = usedByFacts
        for entry in entries where entry.category == Category.blame && usedByFacts.contains(entry.id) {
            try entry.unpack { references, content in
                used.formUnion(references)
                content.skipRest()
            }
        }
        return entries.filter { !used.contains($0.id) }
    }
}

/// A fact's attributes, as pairs of a dimension's id and a value's.
struct Tags: Hashable {
    /// The value of a dimension that a fact lacks.
    static let absent: Int64 = 0
    /// A whole payload has this for a label by which it is also stored in parts.
    static let split: Int64 = 1
    /// Only in answers: the rarer values of a dimension that has too many.
    static let others: Int64 = 2

    var keys: [Int64] = []
    var values: [Int64] = []

    subscript(key: Int64) -> Int64 { keys.firstIndex(of: key).map { values[$0] } ?? Self.absent }
}

/// Gives the numbers for one batch of facts, and gathers the entries that those need.
struct DictionaryWriter {
    private(set) var entries: [DictionaryEntry] = []
    private var accounts: [Context: Int64] = [:]
    private var dimensions: [String: (id: Int64, values: [String: Int64])] = [:]

    mutating func account(of context: Context) -> Int64 {
        let account = context.account
        if let id = accounts[account] { return id }
        let id = add(
            DictionaryEntry(category: DictionaryEntry.Category.account, body: Packer.pack { $0.context(account) }))
        accounts[account] = id
        return id
    }

    mutating func id(of dimension: ReportDimension) -> Int64 {
        if let known = dimensions[dimension.name] { return known.id }
        let id = add(DictionaryEntry(dimension))
        dimensions[dimension.name] = (id, [:])
        return id
    }

    mutating func tags(of context: Context, splitBy splitKeys: Set<String> = []) -> Tags {
        var tags = Tags()
        for key in splitKeys.sorted() {
            tags.keys.append(id(of: .label(key)))
            tags.values.append(Tags.split)
        }
        let labels = context.labels.map(\.key).filter { !splitKeys.contains($0) }.map(ReportDimension.label)
        for dimension in ReportDimension.attributes + labels {
            guard let value = dimension.value(context) else { continue }
            let key = id(of: dimension)
            let known = dimensions[dimension.name]?.values[value]
            let id = known ?? add(DictionaryEntry(category: key, body: Array(value.utf8)))
            if known == nil { dimensions[dimension.name]?.values[value] = id }
            tags.keys.append(key)
            tags.values.append(id)
        }
        return tags
    }

    private mutating func add(_ entry: DictionaryEntry) -> Int64 {
        entries.append(entry)
        return entry.id
    }
}
