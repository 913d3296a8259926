import Foundation
import HangarFleet
import HangarModel

/// Turns a generated cohort into the metric payloads and hang diagnostics of one release.
struct GeneratedRelease {
    let population: Population
    let devices: Int
    let seed: UInt64
    /// Nil for the base.
    let scenario: Scenario?
    /// The share of hangs from 1 s up that have a diagnostic.
    let sampling: Double

    /// Adds the payloads to `totals`, and returns the diagnostics.
    func generate(into totals: inout MetricTotals) -> [Event] {
        let cohort = population.cohort(devices: devices, seed: seed, scenario: scenario ?? .unchanged)
        let release = Release(app: "shop", version: scenario == nil ? "1" : "2")
        var events: [Event] = []
        for id in 0..<devices {
            let days = cohort.days(ofDevice: id)
            var random = SeededRandom(seed: seed, stream: -1 - id)
            let context = Context(
                source: .metrickit, release: release, device: days[0].device.model.identifier,
                os: population.system(of: days[0].device, isCandidate: scenario != nil, using: &random))
            let habit = population == .persistent ? exp(3 * random.fraction() - 1.5) : 1
            let loop = population.crashLoop(using: &random)
            // People use their own corner of an app, so half of a device's hangs have one cause.
            let favourite = GeneratedApp.oldCause(using: &random)
            for day in days {
                let planted = plantedHangs(on: day, using: &random)
                totals.add(Self.payload(day, adding: planted, context: context, habit: habit, loop: loop))
                for length in planted where length >= 1000 && random.chance(sampling) {
                    events.append(
                        GeneratedApp.hang(
                            in: GeneratedApp.plantedCause, seconds: Double(length) / 1000, context: context, build: 2))
                }
                for length in day.hangMilliseconds where length >= 1000 && random.chance(sampling) {
                    let old = random.chance(0.5) ? favourite : GeneratedApp.oldCause(using: &random)
                    let isPlanted = scenario == .newCause && random.fraction() > 1 / cohort.hangFactor
                    events.append(
                        GeneratedApp.hang(
                            in: isPlanted ? GeneratedApp.plantedCause : old, seconds: Double(length) / 1000,
                            context: context, build: scenario == nil ? 1 : 2))
                }
            }
        }
        return events
    }

    /// Hangs of the scenario's own lengths, which on average add its part to the day's hang time.
    private func plantedHangs(on day: DeviceDay, using random: inout SeededRandom) -> [Int] {
        guard let scenario, let lengths = scenario.plantedLengths else { return [] }
        let expected =
            day.hangSeconds * (scenario.hangFactor - 1) * 2000 / Double(lengths.lowerBound + lengths.upperBound)
        return (0..<Int(expected + random.fraction())).map { _ in
            lengths.lowerBound + Int(random.fraction() * Double(lengths.count))
        }
    }

    static func payload(_ day: DeviceDay, adding planted: [Int], context: Context, habit: Double, loop: Int)
        -> Metrics
    {
        var payload = Metrics(context: context, date: Timestamp(day.day.sinceEpoch) * 86_400)
        payload.values = [
            .foregroundTime: Double(day.foregroundSeconds), .scrollHitchRate: Double(day.scrollHitchRatio) * habit,
            .peakMemory: Double(day.peakMemoryKilobytes) * 1000 * habit,
        ]
        payload.values[.hitchRate] = day.hitchRatio.map { Double($0) * habit }
        payload.histograms = [
            .hangDuration: buckets(day.hangMilliseconds + planted), .launchTime: buckets(day.launchMilliseconds),
        ]
        let exits = day.exits
        payload.exits = [
            .foreground: [
                .illegalInstruction: UInt64(exits.foregroundTraps + loop), .watchdog: UInt64(exits.foregroundWatchdog),
                .memoryLimit: UInt64(exits.foregroundMemoryLimit),
            ],
            .background: [
                .memoryPressure: UInt64(exits.backgroundMemoryPressure),
                .taskTimeout: UInt64(exits.backgroundTaskTimeout),
            ],
        ]
        return payload
    }

    /// Ten milliseconds wide, as MetricKit's are.
    private static func buckets(_ milliseconds: [Int]) -> [Bucket] {
        milliseconds.sorted().map { Bucket(start: Double($0 / 10) / 100, end: Double($0 / 10) / 100 + 0.009, count: 1) }
    }
}
