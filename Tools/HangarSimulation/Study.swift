import HangarAnalysis
import HangarFleet
import HangarModel

/// Compares generated releases many times over, through the code that `hangar compare` runs.
package struct Study: Sendable {
    package let population: Population
    /// On each side. The two sides are different people.
    package let devices: Int
    package let trials: Int
    /// The share of hangs from 1 s up that have a diagnostic.
    package let sampling: Double

    package init(_ population: Population, devices: Int, trials: Int, sampling: Double = 0.05) {
        self.population = population
        self.devices = devices
        self.trials = trials
        self.sampling = sampling
    }

    /// A trial's scenarios share its base. Trials are independent, and the same on every run.
    package func run(_ scenarios: [Scenario]) throws -> [Scenario: Tally] {
        var tallies: [Scenario: Tally] = [:]
        for trial in 0..<trials {
            var base = MetricTotals(hasFigures: false)
            let baseEvents = release(nil, trial: trial).generate(into: &base)
            for scenario in scenarios {
                var totals = base
                let fold = Fold(table: SiteTable(symbols: GeneratedApp()))
                for event in baseEvents + release(scenario, trial: trial).generate(into: &totals) { fold.add(event) }
                totals.fill(fold)
                tallies[scenario, default: Tally()].add(
                    try Comparison(base: "1", candidate: "2", fold: fold, tolerance: 0.1),
                    of: scenario)
            }
        }
        return tallies
    }

    private func release(_ scenario: Scenario?, trial: Int) -> GeneratedRelease {
        // The base has stream 4 and the scenarios the others, so that adding a scenario changes no other's draws.
        let side = scenario.flatMap(Scenario.allCases.firstIndex).map { $0 < 4 ? $0 : $0 + 1 } ?? 4
        var seeds = SeededRandom(seed: UInt64(devices) << 32 | UInt64(trial), stream: side)
        return GeneratedRelease(
            population: population, devices: devices, seed: seeds.next(), scenario: scenario, sampling: sampling)
    }
}
