import HangarAnalysis
import HangarAnswers
import HangarFleet
import HangarModel

/// Looks at generated rollouts many times over, through the code that `hangar status` runs.
package struct RolloutStudy: Sendable {
    package struct Tally: Sendable {
        /// The trials in which all that was planted was found.
        package fileprivate(set) var found: Int = 0
        /// For each trial in which any look had a false finding, the first one.
        package fileprivate(set) var falseFindings: [Finding] = []
    }

    /// The share of hangs from 1 s up that have a diagnostic.
    private static let sampling: Double = 0.2
    private static let start = Int64(HangarFleet.Day.start.sinceEpoch)
    private static let clockErrors: [Int: Int64] = [0: 60 * 365, 1: -20]

    package let scenario: RolloutScenario
    package let installs: Int
    package let hasIDs: Bool

    package init(_ scenario: RolloutScenario, installs: Int, hasIDs: Bool = true) {
        self.scenario = scenario
        self.installs = installs
        self.hasIDs = hasIDs
    }

    /// Trials are independent, and the same on every run.
    package func run(trials: Int) throws -> Tally {
        let outcomes = (0..<trials).concurrentMap { trial in Result { try looks(in: trial) } }
        var tally = Tally()
        for outcome in outcomes {
            let looks = try outcome.get()
            if scenario.isFound(in: looks.last ?? []) { tally.found += 1 }
            if let finding = looks.joined().first(where: scenario.isFalse) { tally.falseFindings.append(finding) }
        }
        return tally
    }

    /// The findings of each look.
    package func looks(in trial: Int) throws -> [[Finding]] {
        let source = source(trial: trial)
        return try scenario.looks.map { day in
            source.today = Self.start + Int64(day)
            return try StatusRequest(filter: Filter(), extent: .brief).answer(from: source).findings
        }
    }

    package func source(trial: Int) -> GeneratedSource {
        let seed = SeededRandom.hash(SeededRandom.hash("\(scenario.rawValue) \(installs) \(hasIDs)"), trial)
        let fleet = scenario.fleet(installs: installs, seed: seed)
        var payloads: [Metrics] = []
        var events: [(event: Event, arrival: HangarModel.Day)] = []
        for id in 0..<installs {
            var random = SeededRandom(seed: seed, stream: -1 - id)
            let install = hasIDs ? Install(id: "generated-\(trial)-\(id)") : nil
            let clockError = scenario == .wrongClocks ? Self.clockErrors[id] ?? 0 : 0
            let favourite = GeneratedApp.oldCause(using: &random)
            for day in reportedDays(among: fleet.days(ofInstall: id)) {
                let loop = scenario == .crashLoop && id == 0 && day.release == 1 ? 60 : 0
                var payload = GeneratedRelease.payload(
                    day.facts, adding: [], context: Self.context(of: day), habit: 1, loop: loop)
                payload.install = install
                payload.date = payload.date.map { $0 + clockError * Timestamp.secondsInDay }
                payloads.append(payload)

                for var event in diagnostics(on: day, favourite: favourite, loop: loop, using: &random) {
                    event.install = install
                    event.date = payload.date
                    events.append((event, Self.arrival(ofDiagnosticFrom: day, using: &random)))
                }
            }
        }
        return GeneratedSource(payloads: payloads, events: events) { day in
            (day > Self.start + 1000 ? day - (Self.clockErrors[0] ?? 0) : day) + 1
        }
    }

    private func reportedDays(among days: [StagedFleet.InstallDay]) -> [StagedFleet.InstallDay] {
        if scenario == .lostDays { return days.filter { ![18, 25].contains($0.number) } }
        guard scenario.hasFixedDays else { return days }
        return days.filter { $0.release == 0 }.suffix(14) + days.filter { $0.release == 1 }.prefix(14)
    }

    /// A third of the diagnostics are one to three days late.
    static func arrival(ofDiagnosticFrom day: StagedFleet.InstallDay, using random: inout SeededRandom)
        -> HangarModel.Day
    {
        let delay = random.chance(1 / 3) ? random.integer(in: 1...3) : 0
        return start + Int64(day.number + delay)
    }

    static func context(of day: StagedFleet.InstallDay) -> Context {
        let device = day.facts.device
        return Context(
            source: .metrickit, release: Release(app: "shop", version: "\(day.release + 1)"),
            device: device.model.identifier,
            os: OSVersion(platform: "iOS", number: device.system == .iOS18 ? "18.6" : "26.0"))
    }

    private func diagnostics(
        on day: StagedFleet.InstallDay, favourite: Int, loop: Int, using random: inout SeededRandom
    ) -> [Event] {
        let context = Self.context(of: day)
        let build = UInt64(day.release + 1)
        let isCandidate = day.release == 1
        var events: [Event] = []
        for length in day.facts.hangMilliseconds where length >= 1000 && random.chance(Self.sampling) {
            // People use their own corner of an app, so half of an install's hangs have one cause.
            var cause = random.chance(0.5) ? favourite : GeneratedApp.oldCause(using: &random)
            if scenario == .regressionAndIncident {
                let part = random.index(weightedBy: [1, day.addedHangs, isCandidate ? scenario.hangFactor - 1 : 0])
                cause = [cause, RolloutScenario.outageCause, GeneratedApp.plantedCause][part]
            }
            events.append(GeneratedApp.hang(in: cause, seconds: Double(length) / 1000, context: context, build: build))
        }
        // The generated app traps 0.02 times an hour.
        let added = scenario.isFirstDay && isCandidate ? random.poisson(mean: 9 * 0.02 * day.facts.foregroundHours) : 0
        let old = day.facts.exits.foregroundTraps + (scenario == .crashesInOldCauses ? added : 0)
        let causes =
            (0..<old).map { _ in GeneratedApp.oldCause(using: &random) }
            + repeatElement(GeneratedApp.plantedCause, count: loop + (scenario == .crashesInNewCause ? added : 0))
        return events + causes.map { GeneratedApp.crash(in: $0, at: nil, context: context, build: build) }
    }
}
