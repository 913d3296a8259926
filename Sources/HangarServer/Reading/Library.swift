import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarStore

/// Runs queries, each on a store of its own, so that none waits for an upload or makes one wait.
final class Library: Sendable {
    private static let patience: DispatchTimeInterval = .seconds(30)

    private let openStore: @Sendable () throws -> any Store
    private let ownership: Ownership
    private let log: Log
    /// A query holds every distinct stack in memory. Those of rates alone have their own turns, to pass the slow ones.
    private let turns: (events: DispatchSemaphore, rates: DispatchSemaphore) = (
        DispatchSemaphore(value: 2), DispatchSemaphore(value: 2)
    )

    init(openStore: @escaping @Sendable () throws -> any Store, ownership: Ownership, log: Log) {
        self.openStore = openStore
        self.ownership = ownership
        self.log = log
    }

    /// `use` is inside the turn, since the fold lives that long.
    func run<Result>(_ query: Query, use: (Fold, Inputs) throws -> Result) throws -> Result {
        try run(query, by: { try $0.run() }, use: { try use($0.fold, $0.inputs) })
    }

    /// `step` gets the query with its store.
    func run<Found, Result>(_ query: Query, by step: (Query) throws -> Found, use: (Found) throws -> Result) throws
        -> Result
    {
        let turn: DispatchSemaphore = query.wantsEvents ? turns.events : turns.rates
        guard turn.wait(timeout: .now() + Self.patience) == .success else {
            throw Refusal.later("other queries are still running")
        }
        defer { turn.signal() }
        var query: Query = query
        query.ownership.mine += ownership.mine
        query.ownership.notMine += ownership.notMine
        let found = try reading { store in
            query.store = store
            return try step(query)
        }
        return try use(found)
    }

    /// The releases that have metric payloads.
    func releases(matching filter: Filter = Filter()) throws -> [ReleaseSummary] {
        var query: Query = Query()
        (query.filter, query.wantsEvents) = (filter, false)
        return try run(query) { fold, _ in fold.summary.releases }
    }

    func history() throws -> ReleaseHistory { try reading { try $0.releaseHistory() } }

    func symbolFiles() throws -> [StoredSymbols] { try reading { try $0.symbolFiles() } }

    /// Only the admin reads, and may know the cause.
    private func reading<Result>(_ body: (any Store) throws -> Result) throws -> Result {
        do {
            return try body(openStore())
        } catch let error as NoComparison {
            throw Refusal(asking: error.reason)
        } catch {
            log.fault("queries get 503, because \(error)")
            throw Refusal.later("\(error)")
        }
    }
}
