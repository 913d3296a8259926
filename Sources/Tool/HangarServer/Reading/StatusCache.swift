import Foundation
import HangarAnalysis
import HangarAnswers
import HangarModel

/// The findings on the whole store, for alerts and for `/metrics`.
final class StatusCache: Sendable {
    /// A scrape takes findings that are younger than this many times what they took to find. So a small store's are
    /// fresh, and scrapes of a large one take a twentieth of a core at most.
    private static let lifeForCost: Int = 20

    /// A scrape waits this long for new findings, and then makes do with the last.
    private static let timeout: DispatchTimeInterval = .seconds(2)

    private let runner: QueryRunner
    /// One look at a time, so that a slow one leaves the other turn to the releases' rates.
    private let looking = NSLock()
    private let last = Locked<(findings: [Finding], expiry: ContinuousClock.Instant)?>(nil)
    private let isRefreshing = Locked<Bool>(false)
    private let refreshes = DispatchGroup()

    init(runner: QueryRunner) { self.runner = runner }

    func fresh() throws -> [Finding] {
        try looking.withLock {
            let start = ContinuousClock.now
            let request = StatusRequest(filter: Filter(), extent: .brief)
            let findings = try runner.run(with: Ownership(), isOfRatesOnly: true) { try $0.answer(request).findings }
            last.with { $0 = (findings, .now + (.now - start) * Self.lifeForCost) }
            return findings
        }
    }

    /// Lets a look that a scrape began end before the store is closed.
    func stop() { _ = refreshes.wait(timeout: .now() + .seconds(20)) }

    /// Nil until a look has ended.
    func recent() -> [Finding]? {
        if let last = last.with(\.self), ContinuousClock.now < last.expiry { return last.findings }
        isRefreshing.with { isUnderWay in
            guard !isUnderWay else { return }
            isUnderWay = true
            refreshes.enter()
            Thread.detachNewThread { [self] in
                _ = try? fresh()
                isRefreshing.with { $0 = false }
                refreshes.leave()
            }
        }
        _ = refreshes.wait(timeout: .now() + Self.timeout)
        return last.with { $0?.findings }
    }
}
