import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarSymbols

/// The steps that every command that reads reports shares.
struct Reading {
    let presenter: Presenter
    let showsAll: Bool
    var query: Query
    private let isStrict: Bool

    /// With no paths, it reads the store.
    init(_ arguments: Arguments, paths: some Collection<String>) throws {
        presenter = try Presenter(arguments)
        showsAll = arguments.has(.all)
        isStrict = arguments.has(.strict)
        query = Query(paths: Array(paths))
        query.ownership = arguments.parameters.ownership
        query.filter = try arguments.filter(now: Date())
        if isStrict, let path = arguments[.symbols].first(where: { !FileManager.default.fileExists(atPath: $0) }) {
            throw Failure("--symbols \(path) does not exist.")
        }
        query.symbols = SymbolIndex(paths: arguments[.symbols])
        if let path = paths.first(where: { FileManager.default.fileExists(atPath: "\($0)/hangar.sqlite") }),
            !arguments.has(.store)
        {
            throw Failure("\(path) is a store: pass it with --store.")
        }
        guard paths.isEmpty || arguments.has(.store) else { return }
        do {
            query.store = try arguments.store(creating: false)
        } catch  where arguments.options.contains(.symbols) && paths.isEmpty && !arguments.has(.store) {
            throw Failure("no files were named, and \(error).")
        }
    }

    var output: Output { presenter.output }

    /// Throws if nothing could be read.
    func fold(each: Query.EventVisitor? = nil) throws -> (fold: Fold, inputs: Inputs) {
        let progress: ProgressLine = ProgressLine()
        defer {
            progress.clear()
            query.store?.checkpointOrWarn()
        }
        var query: Query = query
        // Events that are printed as they come are their own progress.
        if each == nil || isatty(STDOUT_FILENO) == 0 { query.progress = progress.update }
        let result: (fold: Fold, inputs: Inputs) = try query.run(each: each)
        progress.clear()
        try account(for: result.inputs)
        return result
    }

    /// Throws if nothing could be read.
    func compare(_ base: String, _ candidate: String, tolerance: Double) throws -> (
        comparison: Comparison, fold: Fold, inputs: Inputs
    ) {
        let progress = ProgressLine()
        defer {
            progress.clear()
            self.query.store?.checkpointOrWarn()
        }
        var query = query
        query.progress = progress.update
        do {
            let result = try query.compare(base, candidate, tolerance: tolerance)
            progress.clear()
            try account(for: result.inputs)
            return result
        } catch let error as NoComparison {
            progress.clear()
            try account(for: error.inputs)
            throw error
        }
    }

    /// A rejected input under `--strict` outranks the gate, whose answer it puts in doubt.
    func status(_ inputs: Inputs, gate: GateOutcome = .passed) -> ExitStatus {
        isStrict && !inputs.rejected.isEmpty ? .failure : ExitStatus(gate)
    }

    private func account(for inputs: Inputs) throws(Failure) {
        Console.account(for: inputs, showsAll: showsAll)
        guard inputs.read == 0 else { return }
        guard let store = query.store, query.paths.isEmpty else { throw Failure("found no report to read.") }
        throw Failure("the store at \(store.location) has no reports: hangar ingest adds them.")
    }
}
