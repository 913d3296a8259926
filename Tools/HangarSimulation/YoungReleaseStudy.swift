import HangarAnalysis
import HangarFleet
import HangarModel

/// Holds generated first days against a base of up to four weeks, through the code that the gate runs.
package struct YoungReleaseStudy: Sendable {
    package struct Tally: Sendable {
        /// Of `hangar compare`.
        package fileprivate(set) var verdicts: [GateOutcome: Int] = [:]
        /// Of `hangar report`, with the hang rate's 90th percentile held to a quarter above the base's.
        package fileprivate(set) var budgets: [GateOutcome: Int] = [:]
        /// The function that the storm crashes in was called new.
        package fileprivate(set) var plantedFound: Int = 0
    }

    private struct Reports {
        var payloads: [Metrics] = []
        var crashes: [Event] = []
    }

    private let population: Population
    private let devices: Int
    private let trials: Int

    package init(_ population: Population, devices: Int, trials: Int) {
        self.population = population
        self.devices = devices
        self.trials = trials
    }

    package func run() throws -> [YoungRelease: Tally] {
        var tallies: [YoungRelease: Tally] = [:]
        for trial in 0..<trials {
            var seeds = SeededRandom(seed: UInt64(devices) << 32 | UInt64(trial), stream: -1)
            let base = reports(of: nil, seed: seeds.next())
            for scenario in YoungRelease.allCases {
                try judge(
                    reports(of: scenario, seed: seeds.next()), against: base, in: &tallies[scenario, default: Tally()])
            }
        }
        return tallies
    }

    private func judge(_ candidate: Reports, against base: Reports, in tally: inout Tally) throws {
        let fold = Fold(table: SiteTable(symbols: GeneratedApp()))
        MetricTotals(base.payloads + candidate.payloads).fill(fold)
        for crash in base.crashes + candidate.crashes { fold.add(crash) }
        // A quiet day may bring no report at all, and then there is no release to judge.
        guard fold.summary.releases.count == 2 else {
            tally.verdicts[.unchecked, default: 0] += 1
            tally.budgets[.unchecked, default: 0] += 1
            return
        }
        let comparison = try Comparison(base: "1", candidate: "2", fold: fold, tolerance: 0.1)
        tally.verdicts[GateOutcome(budgets: [], comparison: comparison), default: 0] += 1
        let planted = comparison.causes.first { $0.cause.label.title == GeneratedApp.plantedFunction }
        if planted?.change == .new { tally.plantedFound += 1 }

        let releases = fold.summary.releases
        let budget = try Budget("hangRate.p90=\(Int(1.25 * (releases[0].metrics[.hangRate]?.p90 ?? 0)) + 1)")
        tally.budgets[GateOutcome(budgets: [budget].check(newestOf: releases)), default: 0] += 1
    }

    /// Nil stands for the base. Every crash that a payload counts has a diagnostic.
    private func reports(of scenario: YoungRelease?, seed: UInt64) -> Reports {
        var cohort = population.cohort(
            devices: scenario?.devices(inFleetOf: devices) ?? devices, seed: seed, scenario: .unchanged)
        if let scenario {
            cohort.firstDay = cohort.firstDay.advanced(by: 28)
            cohort.days = 1...1
            cohort.hangFactor = scenario.hangFactor
        }
        let release = Release(app: "shop", version: scenario == nil ? "1" : "2")
        var reports = Reports()
        for id in 0..<cohort.deviceCount {
            let days = cohort.days(ofDevice: id)
            var random = SeededRandom(seed: seed, stream: -1 - id)
            let system = population.system(of: days[0].device, isCandidate: false, using: &random)
            let context = Context(
                source: .metrickit, release: release, device: days[0].device.model.identifier, os: system)
            let loop = population.crashLoop(using: &random)
            for day in days {
                let payload = GeneratedRelease.payload(day, adding: [], context: context, habit: 1, loop: loop)
                if scenario?.hasMetrics ?? true { reports.payloads.append(payload) }
                let added = Double(day.foregroundSeconds) / 3600 * (scenario?.addedCrashesPerHour ?? 0)
                let old = (0..<day.exits.foregroundTraps + loop).map { _ in GeneratedApp.oldCause(using: &random) }
                let planted = repeatElement(GeneratedApp.plantedCause, count: Int(added + random.fraction()))
                reports.crashes += (old + planted).map {
                    GeneratedApp.crash(in: $0, at: payload.date, context: context, build: scenario == nil ? 1 : 2)
                }
            }
        }
        return reports
    }
}
