import HangarModel

extension Pair<ReleaseSummary> {
    /// Under this many payloads a side, plain figures are too noisy to go by, and a comparison is quick anyway.
    private static let leastPayloads: Int = 5000
    private static let margin: Double = 1.05

    /// Whether two large releases' plain figures are so close that a comparison, which is slow, would find neither worse.
    package var arePlainlyAlike: Bool {
        guard both.allSatisfy({ $0.payloads >= Self.leastPayloads }), let baseHours = base.foregroundHours,
            let hours = candidate.foregroundHours, baseHours > 0
        else { return false }
        let metricsAgree = CohortTotals.Measure.metrics.allSatisfy { metric in
            let means = map { $0.metrics[metric]?.mean ?? 0 }
            return means.candidate <= means.base * Self.margin && means.base <= means.candidate * Self.margin
        }
        let use = hours / baseHours
        let exitsAgree = Visibility.allCases.allSatisfy { side in
            candidate.exits[side, default: []].filter { $0.reason != .normal }.allSatisfy { exit in
                let count = Double(exit.count)
                let before = Double(base.exits[side]?.first { $0.reason == exit.reason }?.count ?? 0)
                return count <= before * use * Self.margin + 2 * (count + before * use * use).squareRoot()
            }
        }
        return metricsAgree && exitsAgree
    }
}
