import HangarAnalysis
import HangarModel
import HangarStore

// A `BlameTable` numbers things in the order that one process meets them. A store names them by dictionary entries, which
// are the same for every writer. These two types translate. A change to what they write needs a new `BlameTable.revision`.

/// Turns events' blame into what a store keeps.
final class BlameEncoder {
    private enum Sort { case function, path, line, evidence, binary }

    private struct Key: Hashable {
        let sort: Sort
        let number: Int32
    }

    private let table: BlameTable
    private var entries: [Key: DictionaryEntry] = [:]
    private var used: [Int64: DictionaryEntry] = [:]

    init(_ table: BlameTable) {
        self.table = table
    }

    /// Those that the blames since the last call refer to.
    func takeEntries() -> [DictionaryEntry] {
        defer { used = [:] }
        return Array(used.values)
    }

    /// The shares are merged and sorted, so that events with the same ones can be grouped by the database.
    func encode(_ blame: EventBlame) -> StoredBlame {
        var weights: [[Int64]: Weight] = [:]
        for share in blame.shares {
            let line = id(.line, share.line) { $0.line(table.lines[share.line]) }
            let evidence = id(.evidence, share.evidence) { $0.evidence(table.evidence[share.evidence]) }
            weights[[id(ofPath: share.path), line, evidence], default: .zero] += share.weight
        }
        var stored = StoredBlame()
        for (ids, weight) in weights.sorted(by: { $0.key.lexicographicallyPrecedes($1.key) }) {
            stored.ids += ids
            stored.weights.append(weight)
        }
        stored.missing = blame.unnamedBinaries.map { number in
            id(.binary, number) { $0.binary(table.unnamedBinaries[number]) }
        }.sorted()
        return stored
    }

    func id(ofPath path: Int32) -> Int64 {
        let key = Key(sort: .path, number: path)
        if let entry = entries[key], used[entry.id] != nil { return entry.id }
        let functions =
            path < 0
            ? []
            : table.functions(on: path).map { number in id(.function, number) { $0.function(table.function(number)) } }
        return id(.path, path, references: functions) { _ in }
    }

    private func id(_ sort: Sort, _ number: Int32, references: [Int64] = [], content: (inout Packer) -> Void) -> Int64 {
        let key = Key(sort: sort, number: number)
        let entry = entries[key] ?? DictionaryEntry(references: references, content: content)
        entries[key] = entry
        used[entry.id] = entry
        return entry.id
    }
}

/// Puts stored blame into a fold.
final class BlameDecoder {
    private let fold: Fold
    private let facts: FactReader
    private var table: BlameTable { fold.table.blames }

    private var functions = NumbersByID()
    private var paths = NumbersByID()
    private var lines = NumbersByID()
    private var evidence = NumbersByID()
    private var binaries = NumbersByID()
    /// By a group's index and then by kind.
    private var cells: [Fold.Cell?] = []

    init(into fold: Fold, from facts: FactReader) {
        self.fold = fold
        self.facts = facts
    }

    func add(_ stored: StoredClusters) throws {
        let step = StoredBlame.idsInShare
        let column: (Int) -> [Int64] = { start in
            stride(from: start, to: stored.ids.count, by: step).map { stored.ids[$0] }
        }
        let sharePaths = try paths.numbers(of: column(0), in: facts) { entries in
            let chains = try entries.map { entry in try entry.unpack { references, _ in references } }
            var numbers = try functions.numbers(
                of: Array(chains.joined()), in: facts, each: { table.number(of: $0.function()) })[...]
            return chains.map { chain in
                defer { numbers = numbers.dropFirst(chain.count) }
                return table.path(through: numbers.prefix(chain.count))
            }
        }
        let shareLines = try lines.numbers(of: column(1), in: facts, each: { table.lines.number(for: $0.line()) })
        let shareEvidence = try evidence.numbers(
            of: column(2), in: facts, each: { table.evidence.number(for: $0.evidence()) })
        let missing = try binaries.numbers(
            of: stored.missing, in: facts, each: { table.unnamedBinaries.number(for: $0.binary()) })
        let shares = stored.weights.indices.map {
            Share(path: sharePaths[$0], line: shareLines[$0], evidence: shareEvidence[$0], weight: stored.weights[$0])
        }

        let groups = facts.groups
        let kinds = Kind.stored.count
        cells += repeatElement(nil, count: groups.count * kinds - cells.count)
        for cluster in stored.clusters where !cluster.shares.isEmpty {
            let place = cluster.group * kinds + cluster.kind
            let cell = cells[place] ?? fold.newCell(for: groups[cluster.group], kind: Kind.stored[cluster.kind])
            cells[place] = cell
            fold.add(
                shares[cluster.shares], to: cell,
                sightings: Sightings(
                    events: cluster.events, days: cluster.days, eventsWithInstall: cluster.eventsWithInstall),
                installs: stored.installs[cluster.installs], unnamedBinaries: missing[cluster.missing])
        }
    }
}

/// The table's numbers for the dictionary's ids of one sort. Each entry is fetched once.
private struct NumbersByID {
    private var ids = RowInterner<SIMD2<Int32>>()
    private var numbers: [Int32] = []

    mutating func numbers(of wanted: [Int64], in facts: FactReader, each read: (inout Unpacker) -> Int32) throws
        -> [Int32]
    {
        try numbers(of: wanted, in: facts) { entries in try entries.map { entry in try entry.unpack { read(&$1) } } }
    }

    mutating func numbers(of wanted: [Int64], in facts: FactReader, read: ([DictionaryEntry]) throws -> [Int32]) throws
        -> [Int32]
    {
        let places = wanted.map { place(of: $0) }
        let entries = try facts.entries(withIDs: ids.rows[numbers.count...].map { unsafeBitCast($0, to: Int64.self) })
        numbers += repeatElement(0, count: entries.count)
        for (entry, number) in zip(entries, try read(entries)) { numbers[place(of: entry.id)] = number }
        return places.map { numbers[$0] }
    }

    private mutating func place(of id: Int64) -> Int { Int(ids.number(for: unsafeBitCast(id, to: SIMD2<Int32>.self))) }
}

extension Packer {
    fileprivate mutating func function(_ function: NamedFunction) {
        label(function.label)
        optional(function.file)
        optional(function.dependency) { $0.dependency($1) }
    }

    fileprivate mutating func line(_ line: SourceLine) {
        optional(line.file)
        optional(line.line)
    }

    fileprivate mutating func evidence(_ evidence: Evidence) {
        let circumstance = evidence.circumstance
        for text in [circumstance.ending, circumstance.message, circumstance.reasonForNoCause, evidence.library] {
            optional(text)
        }
        optional(circumstance.reason) { $0.code($1) }
        flag(circumstance.hasManyThreads)
        optional(circumstance.cycle) { $0.list($1) { $0.text($1) } }
        optional(circumstance.measuredState) { $0.code($1) }
        optional(circumstance.executor) { $0.code($1) }
        optional(circumstance.lockHolder) { $0.label($1) }
        optional(evidence.dependency) { $0.dependency($1) }
        optional(evidence.match.advice) { packer, advice in
            packer.code(advice.pattern)
            packer.code(advice.evidence)
            packer.flag(advice.isBackedByOwnName)
        }
        list(evidence.match.possibilities) { $0.code($1) }
        optional(evidence.match.state) { $0.code($1) }
    }

    private mutating func label(_ label: Label) {
        code(label.role)
        binary(Binary(name: label.binary, id: label.unnamedIn))
        optional(label.function)
    }

    private mutating func dependency(_ dependency: Dependency) {
        text(dependency.name)
        flag(dependency.isPackage)
    }
}

extension Unpacker {
    fileprivate mutating func function() -> NamedFunction {
        NamedFunction(label: label(), file: optional(), dependency: optional { $0.dependency() })
    }
    fileprivate mutating func line() -> SourceLine { SourceLine(file: optional(), line: optional()) }

    fileprivate mutating func evidence() -> Evidence {
        var evidence = Evidence()
        evidence.circumstance.ending = optional()
        evidence.circumstance.message = optional()
        evidence.circumstance.reasonForNoCause = optional()
        evidence.library = optional()
        evidence.circumstance.reason = optional { $0.code() }
        evidence.circumstance.hasManyThreads = flag()
        evidence.circumstance.cycle = optional { $0.list { $0.text() } }
        evidence.circumstance.measuredState = optional { $0.code() }
        evidence.circumstance.executor = optional { $0.code() }
        evidence.circumstance.lockHolder = optional { $0.label() }
        evidence.dependency = optional { $0.dependency() }
        evidence.match.advice = optional { unpacker in
            var advice = Advice(unpacker.code(), evidence: unpacker.code())
            advice.isBackedByOwnName = unpacker.flag()
            return advice
        }
        evidence.match.possibilities = list { $0.code() }
        evidence.match.state = optional { $0.code() }
        return evidence
    }

    private mutating func label() -> Label {
        let role: Label.Role = code()
        let binary = binary()
        return Label(role: role, binary: binary.name ?? "", function: optional(), unnamedIn: binary.id)
    }

    private mutating func dependency() -> Dependency { Dependency(name: text(), isPackage: flag()) }
}
