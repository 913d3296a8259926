import Foundation
import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarPipeline
import HangarRender
import HangarSymbols

/// The steps that every command that reads reports shares.
struct Reading {
    let presenter: Presenter
    private let arguments: Arguments
    private let paths: [String]

    /// With no paths, it reads the store.
    init(_ arguments: Arguments, paths: some Collection<String>) throws {
        presenter = try Presenter(arguments)
        self.arguments = arguments
        self.paths = Array(paths)
    }

    /// Answers a view's request, whose operands come before the paths, and shows the answer.
    static func run(_ view: View, _ arguments: Arguments, skipping verbs: Int = 0) throws -> ExitStatus {
        let reading = try Reading(arguments, paths: arguments.operands.dropFirst(verbs + view.operands.count))
        let run = try view.read(arguments.parameters(operands: view.operands), reading.presenter.extent)
        do {
            let answer = try reading.read(showsProgress: true, run, inputs: \.inputs)
            try reading.presenter.finish(answer)
            return reading.status(answer.inputs, gate: answer.gate)
        } catch let error as RequestError where error.cause == .nothingToCheck {
            Console.say("hangar: \(error)")
            return reading.status(error.inputs ?? Inputs(), gate: .unchecked)
        }
    }

    /// Says what was not read, and throws if nothing was.
    func read<Result>(showsProgress: Bool, _ run: (Query) throws -> Result, inputs: (Result) -> Inputs) throws -> Result
    {
        let progress = ProgressLine()
        var query = try query()
        if showsProgress { query.progress = progress.update }
        defer { query.store?.checkpointOrWarn() }
        let outcome = Swift.Result { try run(query) }
        progress.clear()
        do {
            let result = try outcome.get()
            try account(for: inputs(result), in: query)
            return result
        } catch let error as RequestError {
            if let inputs = error.inputs { try account(for: inputs, in: query) }
            throw error
        }
    }

    /// Reads a recording, says what was not read, and throws if nothing was.
    func readRecording<Result: Answer>(_ run: (Query) throws -> Result) throws -> Result {
        let progress = ProgressLine()
        defer { progress.clear() }
        var query = try query()
        query.traceProgress = { bytes in progress.show("Read \(Format.count(bytes / 1_000_000)) MB") }
        let answer = try run(query)
        progress.clear()
        Console.account(for: answer.inputs, showsAll: arguments.has(.all))
        guard answer.inputs.read > 0 else {
            throw Failure(
                "found no recording or Instruments export to read. For reports, use hangar report or hangar show.")
        }
        return answer
    }

    /// A rejected input under `--strict` outranks the gate, whose answer it puts in doubt.
    func status(_ inputs: Inputs, gate: GateOutcome = .passed) -> ExitStatus {
        arguments.has(.strict) && !inputs.rejected.isEmpty ? .failure : ExitStatus(gate)
    }

    private func query() throws -> Query {
        var query = Query(paths: paths)
        query.ownership = arguments.parameters().ownership
        query.envelopeKeys = arguments.envelopeKeys
        if paths.isEmpty, let flag = Option.envelopeKeys.first(where: arguments.has) {
            throw Failure(
                "--\(flag.name) applies as files are read. For what a store has already, run hangar ingest --reread with it."
            )
        }
        if arguments.has(.strict),
            let path = arguments[.symbols].first(where: { !FileManager.default.fileExists(atPath: $0) })
        {
            throw Failure("--symbols \(path) does not exist.")
        }
        query.symbols = SymbolIndex(paths: arguments[.symbols])
        if let path = paths.first(where: { FileManager.default.fileExists(atPath: "\($0)/hangar.sqlite") }),
            !arguments.has(.store)
        {
            throw Failure("\(path) is a store: pass it with --store.")
        }
        guard paths.isEmpty || arguments.has(.store) else { return query }
        do {
            query.store = try arguments.store(creating: false)
        } catch  where arguments.options.contains(.symbols) && paths.isEmpty && !arguments.has(.store) {
            throw Failure("no files were named, and \(error).")
        }
        return query
    }

    private func account(for inputs: Inputs, in query: Query) throws(Failure) {
        Console.account(for: inputs, showsAll: arguments.has(.all))
        guard inputs.read == 0 else { return }
        guard let store = query.store, paths.isEmpty else { throw Failure("found no report to read.") }
        throw Failure("the store at \(store.location) has no reports: hangar ingest adds them.")
    }
}
