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
            + "stored too. With --commit it records what they were built from, for --repo; add --release for a release that may send no diagnostic. missing lists the most valuable first, and takes the filters.",
        options: [.store, .server, .commit, .format, .output, .all, .strict] + View.symbols.parameters.map(Option.init),
        examples: ["hangar symbols add Shop.xcarchive", "hangar symbols missing --since 30d --format json"],
        keywords: (position: 1, words: ["add", "list", "missing"])
    ) { arguments in
        switch (arguments.operands.first, arguments.operands.count) {
        case ("add", 2...): return try addSymbols(arguments)
        case ("list", 1): return try Reading(arguments, paths: []).run(.symbolFiles)
        case ("missing", 1):
            return try Reading.run(.symbols, arguments, skipping: 1)
        default: throw Failure("symbols takes add and some paths, or list, or missing.")
        }
    }

    private static func addSymbols(_ arguments: Arguments) throws -> ExitStatus {
        let presenter = try Presenter(arguments)
        let paths = Array(arguments.operands.dropFirst())
        let index = SymbolIndex(paths: paths)
        var inputs = Inputs()
        inputs.rejected = index.problems.map(\.note)
        Console.account(for: inputs, showsAll: arguments.has(.all))
        guard !index.files.isEmpty else { throw Failure("found no symbols to keep.") }
        let commit = arguments[.commit].last
        let release = arguments.parameters()[ReportDimension.release.name].last
        if let commit, BuildCommit(commit, builds: [], release: release) == nil {
            throw Failure("--commit takes a commit's id, as git rev-parse HEAD prints it; not \"\(commit)\".")
        }
        let (added, place) =
            try arguments.client()?.send(index, commit: commit, release: release)
            ?? keepInStore(index, commit: commit, release: release, arguments)
        try presenter.finish(
            page: .symbolsAdded(added, store: place), json: .ingested(inputs, symbols: added, store: place))
        return arguments.exitStatus(after: inputs)
    }

    private static func keepInStore(_ index: SymbolIndex, commit: String?, release: String?, _ arguments: Arguments)
        throws -> (added: [(binary: Binary, isNew: Bool)], store: String)
    {
        let store = try arguments.store(creating: true)
        defer { store.checkpointOrWarn() }
        let ingestion = Ingestion(into: store, at: Timestamp(Date().timeIntervalSince1970))
        let added = try ingestion.addSymbols(index, commit: commit, release: release)
        store.settleOrWarn()
        return (added, store.location)
    }
}

extension Option {
    fileprivate static let commit = Option(
        name: "commit", value: "ID", help: "For add: the commit that these were built from.")
}
