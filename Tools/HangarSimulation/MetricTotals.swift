import HangarAnalysis
import HangarModel

/// Adds up generated metric payloads in the two ways that a comparison asks of files or a store.
package struct MetricTotals {
    private var figures = MetricAggregator(MetricQuery(.report, by: [.release]))
    private var cohorts = MetricAggregator(MetricQuery(.cohort, by: CohortTotals.dimensions))
    private let hasFigures: Bool

    /// A verdict needs no percentiles, and leaving them out makes a study of many trials much quicker.
    package init(_ payloads: [Metrics] = [], hasFigures: Bool = true) {
        self.hasFigures = hasFigures
        for payload in payloads { add(payload) }
    }

    mutating func add(_ payload: Metrics) {
        if hasFigures { figures.add(payload) }
        cohorts.add(payload)
    }

    package func fill(_ fold: Fold) {
        fold.metrics = figures.groups
        fold.cohorts = CohortTotals(cohorts.groups)
    }
}
