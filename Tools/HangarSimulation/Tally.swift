import HangarAnalysis

/// How often each thing happened, over one scenario's trials.
package struct Tally: Sendable {
    package private(set) var trials: Int = 0
    package private(set) var verdicts: [Verdict: Int] = [:]
    package private(set) var hangRateWorse: Int = 0
    /// The plain hang rate was up by more than the tolerance, as a chart for each release would show.
    package private(set) var looksWorse: Int = 0
    /// Some metric's interval missed the true ratio. The tolerance plays no part in this.
    package private(set) var intervalMissed: Int = 0
    package private(set) var plantedFound: Int = 0
    /// An old cause was called new or grown.
    package private(set) var oldBlamed: Int = 0
    /// An old cause was called shrunk or gone.
    package private(set) var oldCredited: Int = 0
    /// The mean share of the candidate's use that was left out.
    package var leftOut: Double { leftOutSum / Double(trials) }

    private var leftOutSum: Double = 0

    mutating func add(_ comparison: Comparison, of scenario: Scenario) {
        let hangs = comparison.metrics[0]
        trials += 1
        verdicts[comparison.verdict, default: 0] += 1
        leftOutSum += hangs.leftOut.candidate ?? 0
        if hangs.verdict == .worse { hangRateWorse += 1 }
        if hangs.unadjusted.candidate ?? 0 > (hangs.unadjusted.base ?? 0) * (1 + comparison.tolerance) {
            looksWorse += 1
        }
        let hasMiss = comparison.metrics.contains { metric in
            let truth = metric.measure == hangs.measure ? scenario.hangFactor : 1
            return metric.ratio.map { $0.low > truth || $0.high < truth } ?? false
        }
        if hasMiss { intervalMissed += 1 }
        let old = comparison.causes.filter { $0.cause.label.title != GeneratedApp.plantedFunction }
        if comparison.causes.contains(where: {
            $0.change == .new && $0.cause.label.title == GeneratedApp.plantedFunction
        }) {
            plantedFound += 1
        }
        if old.contains(where: \.isBlamed) { oldBlamed += 1 }
        if old.contains(where: { $0.change == .shrunk || $0.change == .gone }) { oldCredited += 1 }
    }
}
