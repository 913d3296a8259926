import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender
import HangarStore
import HangarSymbols

extension Command {
    static let symbols = Command(
        name: "symbols", operands: "add PATH... | list | missing",
        summary: "Keep symbols in the store, and see which it lacks.",
        details: "add takes dSYMs, archives, ELF files and folders of those. They name the reports that are already "
            + "stored too. missing lists the most valuable first, and takes the filters.",
        options: [.store, .format, .output, .all, .strict] + View.symbols.parameters.map(Option.init),
        examples: ["hangar symbols add Shop.xcarchive", "hangar symbols missing --since 30d --format json"]
    ) { arguments in
        switch (arguments.operands.first, arguments.operands.count) {
        case ("add", 2...): return try addSymbols(arguments)
        case ("list", 1):
            let presenter = try Presenter(arguments)
            let files = try arguments.store(creating: false).symbolFiles()
            try presenter.finish(page: .symbolFiles(files), json: .symbolFiles(files))
        case ("missing", 1):
            return try Reading.run(.symbols, arguments, skipping: 1)
        default: throw Failure("symbols takes add and some paths, or list, or missing.")
        }
        return .done
    }

    private static func addSymbols(_ arguments: Arguments) throws -> ExitStatus {
        let presenter = try Presenter(arguments)
        let paths = Array(arguments.operands.dropFirst())
        let index = SymbolIndex(paths: paths)
        var inputs = Inputs()
        inputs.rejected = index.problems.map(\.note)
        Console.account(for: inputs, showsAll: arguments.has(.all))
        guard !index.files.isEmpty else { throw Failure("found no symbols to keep.") }
        let store = try arguments.store(creating: true)
        defer { store.checkpointOrWarn() }
        let added = try Ingestion(
            into: store, at: Timestamp(Date().timeIntervalSince1970)
        ).addSymbols(index)
        store.settleOrWarn()
        try presenter.finish(
            page: .symbolsAdded(added, store: store.location),
            json: .ingested(inputs, symbols: added, store: store.location))
        return arguments.has(.strict) && !inputs.rejected.isEmpty ? .failure : .done
    }
}
