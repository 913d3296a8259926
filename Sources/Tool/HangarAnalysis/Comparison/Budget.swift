import HangarModel

/// A limit on one of a release's figures, such as `hangRate.p90=20`.
///
/// A release is small if it has under 30 payloads, and another has over twice as many. Its figure is then lowered by
/// what chance could have added, with 95% confidence: by the Dvoretzky–Kiefer–Wolfowitz bound for a metric, and by
/// Poisson's for exits. While the latest release is unknown, or has under 5 payloads, those before it can still break
/// the budget, back to one that is not small.
package struct Budget: Equatable, Sendable {
    package enum Part: String, CaseIterable, Sendable {
        case p50, p90, mean
    }

    package enum Figure: Equatable, Sendable {
        case metric(Metric, Part)
        /// How many exits of one reason there are for each foreground hour.
        case exit(Visibility, ExitReason)
    }

    package enum Outcome: String, Sendable {
        case kept, broken
        /// The release has no such figure, or too few payloads to tell.
        case unknown
    }

    package struct Result: Sendable {
        package let budget: Budget
        /// Nil where there was no release to check.
        package let release: Release?
        package let value: Double?
        package var payloads: Int = 0
        /// For a small release, what its figure is at least once chance is allowed for.
        fileprivate var floor: Double?
        /// Whether a small release has sent so many diagnostics that its payloads cannot be of most of its use.
        fileprivate var isOutrun: Bool = false

        package var outcome: Outcome {
            guard let value else { return .unknown }
            // A figure at its limit is within it. The margin is for binary fractions.
            let limit = budget.limit * (1 + 1e-12)
            if value <= limit { return isOutrun ? .unknown : .kept }
            return floor ?? value > limit ? .broken : .unknown
        }
    }

    /// A day of one device, even in a crash loop, seldom brings more diagnostics than this.
    private static let mostEventsForAPayload: Int = 20

    package let figure: Figure
    /// The highest value that keeps the budget, in the units of the JSON.
    package let limit: Double

    /// As it is written before the equals sign.
    package var name: String {
        switch figure {
        case .metric(let metric, let part): "\(metric.rawValue).\(part.rawValue)"
        case .exit(let visibility, let reason): CohortTotals.Measure.exit(visibility, reason).name
        }
    }

    /// `all` are the releases beside which this one may be small.
    fileprivate func result(in release: ReleaseSummary, among all: [ReleaseSummary]) -> Result {
        let value = value(in: release)
        var result = Result(budget: self, release: release.release, value: value, payloads: release.payloads)
        let most = all.map(\.payloads).max() ?? 0
        if release.payloads < ReleaseSummary.fewPayloads, release.payloads * 2 < most {
            result.floor = floor(in: release) ?? 0
            result.isOutrun = release.events.values.reduce(0, +) > Self.mostEventsForAPayload * release.payloads
        }
        return result
    }

    private func value(in release: ReleaseSummary) -> Double? {
        switch figure {
        case .metric(let metric, let part): return release.metrics[metric]?[part]
        case .exit(let visibility, let reason):
            guard let exits = release.exits[visibility], release.foregroundHours ?? 0 > 0 else { return nil }
            guard let exit = exits.first(where: { $0.reason == reason }) else { return 0 }
            return exit.perForegroundHour
        }
    }

    private func floor(in release: ReleaseSummary) -> Double? {
        switch figure {
        case .metric(let metric, let part): return release.floors[metric]?[part]
        case .exit(let visibility, let reason):
            // A count's standard deviation is its square root, and 1.645 of those leave 5% below.
            guard let exit = release.exits[visibility]?.first(where: { $0.reason == reason }) else { return nil }
            return exit.perForegroundHour.map { $0 * (1 - 1.645 / Double(max(exit.count, 1)).squareRoot()) }
        }
    }

    /// The newest release decides. Where it has too little to go by, those before it can break the budget, back to one
    /// that is not small. They never keep it on the newer one's behalf.
    fileprivate func result(forNewestOf releases: [ReleaseSummary]) -> Result? {
        let results = releases.map { result(in: $0, among: releases) }
        guard let newest = results.last else { return nil }
        for result in results.reversed() where result.value != nil {
            if result.outcome == .broken { return result }
            if result.floor == nil || result.outcome == .kept && result.payloads >= ReleaseSummary.leastPayloads {
                break
            }
        }
        return newest
    }
}

extension Statistic {
    fileprivate subscript(part: Budget.Part) -> Double {
        switch part {
        case .p50: p50
        case .p90: p90
        case .mean: mean
        }
    }
}

extension [Budget] {
    /// For `report`: against the newest release of each app that has metrics. Test builds count only for an app that has no
    /// others. `releases` are in a summary's order.
    package func check(newestOf releases: [ReleaseSummary]) -> [Budget.Result] {
        let byApp = Dictionary(grouping: releases.filter { !$0.release.isSimulated }, by: \.release.app)
        let pools = byApp.values.map { all in all.filter { $0.release.channel == all[0].release.channel } }
            .sorted { $0[0].release < $1[0].release }
        // A folder of the system's reports names many processes, which never have metrics.
        let measured = pools.filter { pool in byApp[pool[0].release.app]?.contains(where: \.hasMetrics) == true }
        let results = (measured.isEmpty ? pools : measured).flatMap { pool in
            compactMap { $0.result(forNewestOf: pool) }
        }
        return results.isEmpty ? unchecked : results
    }

    /// For `compare`: against each build of the candidate. A small one is left out unless it is over the limit, or the newest.
    package func check(candidateOf comparison: Comparison) -> [Budget.Result] {
        let builds = comparison.candidate.summaries
        let results = builds.flatMap { build in map { $0.result(in: build, among: builds) } }
        let telling = results.filter { result in
            let isNewest = result.release == builds.last?.release
            return result.floor == nil || result.outcome != .kept && (result.value != nil || isNewest)
        }
        return results.isEmpty ? unchecked : telling
    }

    private var unchecked: [Budget.Result] { map { Budget.Result(budget: $0, release: nil, value: nil) } }
}
