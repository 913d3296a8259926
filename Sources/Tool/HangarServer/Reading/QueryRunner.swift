import Dispatch
import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarPipeline
import HangarRender
import HangarRepository
import HangarStore

/// Runs queries, each on a store of its own, so that none waits for an upload or makes one wait.
final class QueryRunner: Sendable {
    private static let mostLabelsOnOffer: Int = 8
    private static let timeout: DispatchTimeInterval = .seconds(30)

    private let openStore: @Sendable () throws -> any Store
    private let ownership: Ownership
    private let repository: Repository?
    private let log: Log
    /// A query may hold a great many stacks in memory. Those of rates alone have their own turns, to pass the slow ones.
    private let eventTurns = DispatchSemaphore(value: 2)
    private let rateTurns = DispatchSemaphore(value: 2)

    init(openStore: @escaping @Sendable () throws -> any Store, ownership: Ownership, repository: Repository?, log: Log)
    {
        self.repository = repository
        self.openStore = openStore
        self.ownership = ownership
        self.log = log
    }

    /// `extra` is the request's own ownership, beside the collector's.
    func run<Result>(with extra: Ownership, isOfRatesOnly: Bool = false, _ body: (Query) throws -> Result) throws
        -> Result
    {
        let turn = isOfRatesOnly ? rateTurns : eventTurns
        guard turn.wait(timeout: .now() + Self.timeout) == .success else {
            throw Refusal.later("other queries are still running")
        }
        defer { turn.signal() }
        return try reading { store in
            var query = Query(store: store)
            query.code = repository?.answer
            query.ownership = Ownership(mine: extra.mine + ownership.mine, notMine: extra.notMine + ownership.notMine)
            return try body(query)
        }
    }

    /// Gives a page the releases and the slices that there are to choose from. Returns whether the store has any reports.
    func offerChoices(on site: inout Site) throws -> Bool {
        try reading { store in
            try store.readFacts { facts in
                let census = try facts.census()
                let labels = try facts.labelKeys().prefix(Self.mostLabelsOnOffer).map(ReportDimension.label)
                let releases = ReleaseOrder(census.history).oldestFirst
                let channels = Channel.allCases.filter { channel in releases.contains { $0.channel == channel } }
                site.history = census.history
                site.slices = try [.device, .os].map { ($0, try facts.values(of: $0)) }
                site.slices.append((.channel, channels.map(\.rawValue)))
                site.slices += try labels.map { ($0, try facts.values(of: $0)) }
                site.slices.removeAll { $0.values.isEmpty }
                return census.payloads > 0
            }
        }
    }

    /// A store's failure is a 503 that gives the cause. The upload token, which is no secret, never gets this far.
    private func reading<Result>(_ body: (any Store) throws -> Result) throws -> Result {
        do {
            return try body(openStore())
        } catch  where error is RequestError || error is Refusal {
            throw error
        } catch {
            log.fault("queries get 503, because \(error)")
            throw Refusal.later("\(error)")
        }
    }
}
