import HangarAnalysis
import HangarFormats
import HangarModel
import HangarStore
import HangarSymbols

/// Where reports and symbols are to be found, and whose code is whose.
package struct Query {
    /// The files and folders to read. With none, the reports are the store's.
    package var paths: [String]
    /// Beside paths, it only lends its symbols and marks.
    package var store: (any Store)?
    package var symbols = SymbolIndex(paths: [])
    package var ownership = Ownership()
    package var envelopeKeys = EnvelopeKeys()
    package var code: Annotations.CodeLookUp?
    package var progress: Intake.Progress = { _, _, _ in }
    package var traceProgress: TraceIntake.Progress = { _ in }

    package init(paths: [String] = [], store: (any Store)? = nil) {
        self.paths = paths
        self.store = store
    }

    /// Lends the body the reports, with a store as it is at one moment. `notes` says what went wrong with the symbols.
    package func read<Result>(_ body: (any ReportSource) throws -> Result) throws -> (result: Result, notes: Inputs) {
        try naming { names in
            let annotations = try Annotations(in: store, code: code)
            guard let store, paths.isEmpty else {
                var intake = Intake(paths, avoiding: store?.location, progress: progress)
                intake.envelopeKeys = envelopeKeys
                let source = FileSource(intake, table: names.siteTable(ownership: ownership))
                source.annotations = annotations
                return try body(source)
            }
            return try store.readFacts { facts in
                let source = StoreSource(store, facts: facts, names: names, ownership: ownership)
                source.annotations = annotations
                return try body(source)
            }
        }
    }

    /// Lends the body the means to read the runs at some paths, as `TraceIntake.read` does, and to name them.
    package func readRuns<Result>(
        _ body: (_ read: (_ paths: [String], _ takesSeveral: Bool) -> [Recording], SiteTable) throws -> Result
    ) throws -> (result: Result, inputs: Inputs) {
        var inputs = Inputs()
        let (result, notes) = try naming { names in
            let table = names.siteTable(ownership: ownership)
            let read: ([String], Bool) -> [Recording] = { paths, takesSeveral in
                var (runs, notes) = TraceIntake.read(paths, takesSeveral: takesSeveral, progress: traceProgress)
                inputs.add(notesOf: notes)
                inputs.skipped += notes.skipped
                inputs.read += notes.read
                for index in runs.indices { runs[index].nameChanges(table: table) }
                return runs
            }
            return try body(read, table)
        }
        inputs.add(notesOf: notes)
        return (result, inputs)
    }

    private func naming<Result>(_ body: (StoreNames) throws -> Result) throws -> (result: Result, notes: Inputs) {
        let names = try StoreNames(given: symbols, store: store)
        let outcome = Swift.Result { try body(names) }
        // A name that could not be had may be why the body failed.
        if let failure = names.failures.min(by: { $0.key < $1.key }) { throw failure.value }
        var notes = Inputs()
        notes.warnings = (symbols.problems + names.unusableFiles).map(\.note).sorted()
        notes.rejected = names.failedLookUps.map(\.note).sorted()
        if paths.isEmpty { names.keepLearnedNames() }
        return (try outcome.get(), notes)
    }
}

extension Inputs {
    package mutating func add(notesOf other: Inputs) {
        rejected += other.rejected
        warnings += other.warnings
    }
}
