import HangarAnalysis
import HangarModel
import HangarStore
import HangarSymbols

/// Read, drop repeats, filter, name and fold: the one path from files or a store to answers.
package struct Query {
    package typealias EventVisitor = (EventDetail, _ path: String) -> Void

    /// With none, the reports are the store's.
    package var paths: [String]
    /// Beside paths, it only lends its symbols.
    package var store: (any Store)?
    package var symbols: SymbolIndex = SymbolIndex(paths: [])
    package var filter: Filter = Filter()
    package var ownership: Ownership = Ownership()
    /// Whether to fill the fold's `cohorts`, which only a comparison needs.
    package var wantsCohorts: Bool = false
    /// Whether the events handed out have all their threads named.
    package var wantsThreads: Bool = false
    /// Without them, a store gives only its metric totals, which is quick.
    package var wantsEvents: Bool = true
    package var progress: Intake.Progress = { _, _, _ in }

    package init(paths: [String] = [], store: (any Store)? = nil) {
        self.paths = paths
        self.store = store
    }

    /// Folds everything. With `each`, it also hands out every event, named, in the files' order.
    package func run(each: EventVisitor? = nil) throws -> (fold: Fold, inputs: Inputs) {
        try reading { source, names in try fold(source, names: names, each: each) }
    }

    /// Folds two releases, and judges the second against the first.
    package func compare(_ base: String, _ candidate: String, tolerance: Double) throws -> (
        comparison: Comparison, fold: Fold, inputs: Inputs
    ) {
        var query = self
        query.filter.releases = [Glob(base), Glob(candidate)]
        query.filter.omitsSpanningPayloads = true
        query.wantsCohorts = true
        let ((comparison, fold), inputs) = try reading { source, names in
            let (fold, inputs) = try query.fold(source, names: names, joiningChannels: true)
            do {
                let comparison = try Comparison(
                    base: base, candidate: candidate, fold: fold, filter: filter, tolerance: tolerance
                ) {
                    var whole = Pass(filter: filter, wantsCohorts: true)
                    whole.filter.releases = []
                    var copies = Copies()
                    return try source.pass(whole, copies: &copies).cohorts
                }
                return ((comparison, fold), inputs)
            } catch let reason as ComparisonError {
                throw NoComparison(reason: reason, inputs: inputs)
            }
        }
        return (comparison, fold, inputs)
    }

    /// Lends the body the means to name addresses, and adds what went wrong with them to its account.
    func naming<Result>(_ body: (StoreNames) throws -> (Result, Inputs)) throws -> (Result, Inputs) {
        let names = try StoreNames(given: Symbolicator(index: symbols), store: store)
        var (result, inputs) = try body(names)
        if let failure = names.failure { throw failure }
        inputs.warnings += (symbols.problems + names.unusableFiles).map(\.note).sorted()
        inputs.rejected += names.failedLookUps.map(\.note).sorted()
        if paths.isEmpty { names.keepLearnedNames() }
        return (result, inputs)
    }

    func siteTable(_ names: StoreNames) -> SiteTable {
        let offer = symbols.files.map { Binary(name: $0.name, id: $0.id) } + names.binaries
        return SiteTable(symbols: names, ownership: ownership, offering: offer)
    }

    /// All the passes over a store see it as it is at one moment.
    private func reading<Result>(_ body: (any ReportSource, StoreNames) throws -> (Result, Inputs)) throws -> (
        Result, Inputs
    ) {
        try naming { names in
            guard let store, paths.isEmpty else {
                return try body(FileSource(Intake(paths, avoiding: store?.location, progress: progress)), names)
            }
            return try store.atOneMoment { try body(StoreSource(store), names) }
        }
    }

    private func fold(
        _ source: any ReportSource, names: StoreNames, joiningChannels: Bool = false, each: EventVisitor? = nil
    ) throws -> (Fold, Inputs) {
        var filter = filter
        if filter.hasAliases { filter.resolveAliases(in: try source.history()) }
        var copies = Copies()
        // Events that have been handed out cannot be taken back, so their best copies are found first.
        if each != nil { _ = try source.pass(Pass(filter: filter) { _, _ in }, copies: &copies) }
        var rounds = 0
        while true {
            copies.startAgain()
            let table = siteTable(names)
            let fold = Fold(table: table, joinsChannels: joiningChannels)
            var pass = Pass(filter: filter, wantsTotals: true, wantsCohorts: wantsCohorts, isInOrder: each != nil)
            if wantsEvents {
                pass.eachEvent = { event, path in
                    fold.add(event)
                    each?(EventDetail(event, table: table, withThreads: wantsThreads), path)
                }
            }
            var result = try source.pass(pass, copies: &copies)
            rounds += 1
            // A second pass is stale only if the files changed meanwhile, and a third could be too.
            if copies.isStale, each == nil, rounds == 1 { continue }
            fold.metrics = result.metrics
            fold.cohorts = result.cohorts
            fold.history = try source.history()
            result.inputs.read -= copies.droppedAlone
            result.inputs.duplicates = copies.dropped
            return (fold, result.inputs)
        }
    }
}

/// The reports do not hold the two releases that were asked for. What could not be read may be why.
package struct NoComparison: Error {
    package let reason: ComparisonError
    package let inputs: Inputs
}
