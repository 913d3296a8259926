import HangarModel
import HangarStore
import HangarSymbols

/// Names addresses from the user's own symbol files first, then from a store's cache, then from its symbol files,
/// and last from what its reports have shown of the system's libraries.
final class StoreNames: SymbolSource {
    /// One stored file. It is opened only for an address that the cache lacks.
    private final class Shelf {
        let file: StoredSymbols
        var cached: [UInt64: [Symbol]]?
        var learned: [UInt64: [Symbol]] = [:]

        init(_ file: StoredSymbols) {
            self.file = file
        }
    }

    private let given: Symbolicator
    private let store: (any Store)?
    private let shelves: [BuildID: Shelf]
    private let libraries: [BuildID: String]
    private var ranges: [BuildID: NamedRanges] = [:]
    private var symbolicator: Symbolicator?
    private var indexProblems: [SymbolProblem] = []
    /// The first thing that went wrong. A look-up cannot throw, so it is thrown afterwards.
    private(set) var failure: (any Error)?

    init(given: Symbolicator, store: (any Store)?) throws {
        self.given = given
        self.store = store
        libraries = try store?.namedLibraries() ?? [:]
        shelves = Dictionary(uniqueKeysWithValues: try store?.symbolFiles().map { ($0.id, Shelf($0)) } ?? [])
    }

    var binaries: [Binary] { shelves.values.map { Binary(name: $0.file.name, id: $0.file.id) } }

    var unusableFiles: [SymbolProblem] { indexProblems }

    /// These cost names that the user had symbols for.
    var failedLookUps: [SymbolProblem] { given.problems + (symbolicator?.problems ?? []) }

    func hasDSYM(for id: BuildID) -> Bool {
        given.hasDSYM(for: id) || shelves[id]?.file.detail ?? 0 >= StoredSymbols.leastDetailOfDSYM
    }

    func binaryName(for id: BuildID) -> String? { given.binaryName(for: id) ?? shelves[id]?.file.name ?? libraries[id] }

    func findInstalled(_ library: Binary) {
        if library.id.flatMap({ shelves[$0] }) == nil { given.findInstalled(library) }
    }

    func demangled(_ name: String) -> Symbol { given.demangled(name) }

    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        let found: [[Symbol]] = symbolsInFiles(of: id, at: offsets)
        guard libraries[id] != nil else { return found }
        do {
            ranges[id] = try ranges[id] ?? NamedRanges(store?.namedRanges(in: id) ?? [])
        } catch {
            failure = failure ?? error
        }
        return zip(found, offsets).map { symbols, offset in
            symbols.isEmpty ? ranges[id]?.function(at: offset).map { [demangled($0)] } ?? [] : symbols
        }
    }

    private func symbolsInFiles(of id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        guard given.binaryName(for: id) == nil, let shelf = shelves[id] else {
            return given.symbols(in: id, at: offsets)
        }
        do {
            if shelf.cached == nil { shelf.cached = try store?.cachedNames(in: shelf.file) }
            let wanted: [UInt64] = offsets.filter { shelf.cached?[$0] == nil }
            if !wanted.isEmpty, failure == nil {
                for (offset, symbols) in zip(wanted, try storedFiles().symbols(in: id, at: wanted)) {
                    shelf.learned[offset] = symbols
                }
            }
        } catch {
            failure = failure ?? error
        }
        return offsets.map { shelf.cached?[$0] ?? shelf.learned[$0] ?? [] }
    }

    /// An address with no name is asked about again next time, since the fault may have passed.
    func keepLearnedNames() {
        for shelf in shelves.values {
            let names: [UInt64: [Symbol]] = shelf.learned.filter { !$0.value.isEmpty }
            if !names.isEmpty { store?.cache(names, in: shelf.file) }
        }
    }

    private func storedFiles() throws -> Symbolicator {
        if let symbolicator { return symbolicator }
        for shelf in shelves.values { try store?.fetch(shelf.file) }
        let index: SymbolIndex = SymbolIndex(paths: shelves.values.map(\.file.path).sorted())
        let made: Symbolicator = try Symbolicator(index: index)
        (symbolicator, indexProblems) = (made, index.problems)
        return made
    }
}
