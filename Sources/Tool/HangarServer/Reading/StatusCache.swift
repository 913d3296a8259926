import HangarAnalysis
import HangarAnswers
import HangarModel

/// The findings on the whole store, for alerts and for `/metrics`.
final class StatusCache: Sendable {
    /// A scrape takes findings that are younger than this many times what they took to find. So a small store's are always
    /// fresh, and scrapes of a large one take a twentieth of a core at most.
    private static let lifeForCost: Int = 20

    private let runner: QueryRunner

    private let last = Locked<(findings: [Finding], expiry: ContinuousClock.Instant)?>(nil)

    init(runner: QueryRunner) { self.runner = runner }

    func fresh() throws -> [Finding] {
        let start = ContinuousClock.now
        let request = StatusRequest(filter: Filter(), extent: .brief)
        let findings = try runner.run(with: Ownership(), isOfRatesOnly: true) { try $0.answer(request).findings }
        last.with { $0 = (findings, .now + (.now - start) * Self.lifeForCost) }
        return findings
    }

    func recent() throws -> [Finding] {
        guard let last = last.with(\.self), ContinuousClock.now < last.expiry else { return try fresh() }
        return last.findings
    }
}
