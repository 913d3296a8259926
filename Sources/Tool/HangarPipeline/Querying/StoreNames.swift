import HangarAnalysis
import HangarModel
import HangarStore
import HangarSymbols

/// Names addresses from the user's own symbol files first, then from a store's cache, then from its symbol files,
/// and last from what its reports have shown of the system's libraries.
final class StoreNames: SymbolSource {
    /// Past this many, new names are not held for the store's cache.
    private static let mostLearnedNames: Int = 200_000

    private let givenFiles: SymbolIndex
    private let given: Symbolicator
    private let store: (any SymbolStore)?
    let files: [BuildID: StoredSymbols]
    private let libraries: [BuildID: NamedLibrary]
    private var ranges: [BuildID: NamedRanges] = [:]
    /// For the store's files, each of which is opened only for an address that the cache lacks.
    private let stored: Symbolicator
    private var opened: Set<BuildID> = []
    private var learned: [BuildID: [UInt64: [Symbol]]] = [:]
    private var learnedCount: Int = 0

    private(set) var unusableFiles: [SymbolProblem] = []
    /// What went wrong, by build. A look-up cannot throw, so it is thrown afterwards.
    private(set) var failures: [BuildID: any Error] = [:]

    init(given index: SymbolIndex, store: (any SymbolStore)?) throws {
        givenFiles = index
        given = try Symbolicator(index: index)
        stored = try Symbolicator(index: SymbolIndex(paths: []))
        self.store = store
        libraries = try store?.namedLibraries() ?? [:]
        files = Dictionary(uniqueKeysWithValues: try store?.symbolFiles().map { ($0.id, $0) } ?? [])
    }

    /// These cost names that the user had symbols for.
    var failedLookUps: [SymbolProblem] { given.problems + stored.problems }

    /// Whether an event's names may be less than its symbols could give.
    func hasFailed(for event: Event) -> Bool {
        let lacksDemangler = !given.problems.isEmpty && !event.names.isEmpty
        return lacksDemangler
            || event.binaries.compactMap(\.id).contains { failures[$0] != nil || stored.failed.contains($0) }
    }

    func siteTable(ownership: Ownership) -> SiteTable {
        let offer =
            givenFiles.files.map { Binary(name: $0.name, id: $0.id) }
            + files.values.map { Binary(name: $0.name, id: $0.id) }
        return SiteTable(symbols: self, ownership: ownership, offering: offer)
    }

    /// A stored blame holds where it was made under the same naming as this.
    func naming(ownership: Ownership) -> Naming {
        let globs = [ownership.mine, ownership.notMine].map { Set($0.map(\.pattern)).sorted() }
        var naming = Naming(rules: "\(BlameTable.revision) \(globs)")
        var inUse = files.mapValues { "\($0.name) \($0.detail)" }
        for file in givenFiles.files { inUse[file.id] = "\(file.name) \(file.detail)" }
        for (id, description) in inUse { naming.note(symbols: description, for: id) }
        for (id, library) in libraries { naming.note(symbols: "ranges \(library.extent)", for: id) }
        return naming
    }

    /// An address with no name is asked about again next time, since the fault may have passed.
    func keepLearnedNames() {
        for (id, names) in learned {
            if let file = files[id] { store?.cache(names, in: file) }
        }
        learned = [:]
        learnedCount = 0
    }

    // MARK: SymbolSource

    func hasDSYM(for id: BuildID) -> Bool {
        given.hasDSYM(for: id) || files[id]?.detail ?? 0 >= StoredSymbols.leastDetailOfDSYM
    }
    func binaryName(for id: BuildID) -> String? { given.binaryName(for: id) ?? files[id]?.name ?? libraries[id]?.name }
    func demangled(_ name: String) -> Symbol { given.demangled(name) }

    func findInstalled(_ library: Binary) {
        if library.id.flatMap({ files[$0] }) == nil { given.findInstalled(library) }
    }

    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        do {
            let found = try symbolsInFiles(of: id, at: offsets)
            guard libraries[id] != nil else { return found }
            ranges[id] = try ranges[id] ?? NamedRanges(store?.namedRanges(in: id) ?? [])
            return zip(found, offsets).map { symbols, offset in
                symbols.isEmpty ? ranges[id]?.function(at: offset).map { [demangled($0)] } ?? [] : symbols
            }
        } catch {
            failures[id] = error
            return offsets.map { _ in [] }
        }
    }

    private func symbolsInFiles(of id: BuildID, at offsets: [UInt64]) throws -> [[Symbol]] {
        guard given.binaryName(for: id) == nil, let file = files[id] else { return given.symbols(in: id, at: offsets) }
        if let failure = failures[id] { throw failure }
        var names = try store?.cachedNames(in: file, at: offsets) ?? [:]
        let wanted = offsets.filter { names[$0] == nil }
        if !wanted.isEmpty { try open(file) }
        for (offset, symbols) in zip(wanted, stored.symbols(in: id, at: wanted)) where !symbols.isEmpty {
            names[offset] = symbols
            guard learnedCount < Self.mostLearnedNames else { continue }
            learned[id, default: [:]][offset] = symbols
            learnedCount += 1
        }
        return offsets.map { names[$0] ?? [] }
    }

    private func open(_ file: StoredSymbols) throws {
        guard opened.insert(file.id).inserted else { return }
        try store?.fetch(file)
        let index = SymbolIndex(paths: [file.path])
        unusableFiles += index.problems
        try stored.add(index)
    }
}
