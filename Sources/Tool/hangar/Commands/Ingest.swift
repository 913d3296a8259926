import Foundation
import HangarFormats
import HangarModel
import HangarPipeline
import HangarRender
import HangarStore
import HangarSymbols

extension Command {
    static let ingest = Command(
        name: "ingest", operands: "PATH...", summary: "Keep files in the store.",
        details: "It takes the paths that report does. A payload that the store has already is not added again, so it "
            + "is always safe to repeat an ingest, also after one that was interrupted.",
        options: [.symbols, .store, .server, .format, .output, .all, .strict, .reread] + Option.envelopeKeys,
        examples: [
            "hangar ingest payloads/ --symbols dSYMs/", "hangar ingest today.jsonl.gz --store /srv/hangar",
            "hangar ingest --reread",
        ]
    ) { arguments in
        let presenter = try Presenter(arguments)
        let paths = arguments.operands
        guard paths.isEmpty == arguments.has(.reread) else {
            throw Failure(
                paths.isEmpty
                    ? "name the files or folders to keep, or - for standard input." : "--reread takes no paths.")
        }
        let symbols = SymbolIndex(paths: arguments[.symbols])
        var (inputs, added, place) =
            try arguments.client().map { try send(symbols, arguments, to: $0) } ?? keep(symbols, arguments)
        inputs.warnings += symbols.problems.map(\.note)
        Console.account(for: inputs, showsAll: arguments.has(.all))
        guard paths.isEmpty || inputs.read + inputs.duplicates > 0 else {
            throw Failure("found no report to keep.")
        }
        try presenter.finish(
            page: .ingested(inputs, symbols: added, again: paths.isEmpty, store: place),
            json: .ingested(inputs, symbols: added, store: place))
        return arguments.exitStatus(after: inputs)
    }

    /// `store` is nil where a collector does not tell.
    private typealias Ingested = (inputs: Inputs, symbols: [(binary: Binary, isNew: Bool)], store: String?)

    private static func send(_ symbols: SymbolIndex, _ arguments: Arguments, to client: CollectorClient) throws
        -> Ingested
    {
        guard !arguments.has(.reread) else {
            throw Failure("--reread works on a store: run it on the collector's machine.")
        }
        let added = try client.send(symbols).added
        let progress = ProgressLine()
        defer { progress.clear() }
        let (inputs, store) = try client.send(
            reportsIn: arguments.operands, keys: arguments.envelopeKeys, progress: progress.update)
        return (inputs, added, store)
    }

    private static func keep(_ symbols: SymbolIndex, _ arguments: Arguments) throws -> Ingested {
        let paths = arguments.operands
        let store = try arguments.store(creating: !paths.isEmpty)
        defer { store.checkpointOrWarn() }
        let ingestion = Ingestion(into: store, at: Timestamp(Date().timeIntervalSince1970))
        let added = try ingestion.addSymbols(symbols)
        var inputs = Inputs()
        if paths.isEmpty {
            let progress = ProgressLine()
            defer { progress.clear() }
            let rereader = arguments.rereader(showing: progress)
            inputs.read = try store.reread(with: rereader)
            inputs.warnings = rereader.unusedKeys().map {
                Inputs.Note(path: $0, reason: "names no id or label in what the store has kept of any envelope")
            }
        } else {
            inputs = try add(paths, keys: arguments.envelopeKeys, to: ingestion)
        }
        store.settleOrWarn()
        return (inputs, added, store.location)
    }

    private static func add(_ paths: [String], keys: EnvelopeKeys, to ingestion: Ingestion) throws -> Inputs {
        let progress = ProgressLine()
        defer { progress.clear() }
        do {
            return try ingestion.addReports(paths, envelopeKeys: keys, progress: progress.update)
        } catch {
            throw Failure(
                "\(error.cause). Before that, \(Format.count(error.stored, "new payload")) had been stored for good; "
                    + "the same command will add the rest.")
        }
    }
}

extension Option {
    fileprivate static let reread = Option(
        name: "reread", help: "Rebuild the store's facts from the originals that it keeps, with any new keys.")
}
