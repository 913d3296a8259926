import HangarAnalysis
import HangarAnswers
import HangarFleet
import HangarModel

/// A cause with a tenth of the hang time is marked as fixed in a release, which then rolls out. Its state is looked at daily.
package struct FixStudy: Sendable {
    private static let releaseDay: Int = 14
    private static let share: Double = 0.1
    private static let sampling: Double = 0.2
    private static let start = Int64(HangarFleet.Day.start.sinceEpoch)

    package let works: Bool
    package let installs: Int
    package let hasIDs: Bool
    package let days: Int

    package init(works: Bool, installs: Int, hasIDs: Bool = true, days: Int) {
        self.works = works
        self.installs = installs
        self.hasIDs = hasIDs
        self.days = days
    }

    /// The state on each day after the release's first.
    package func states(in trial: Int) throws -> [CauseState] {
        let source = source(trial: trial)
        let id = Label(role: .app, binary: "Shop", function: GeneratedApp.plantedFunction).causeID
        source.annotations.marks = [
            Mark(id: id, function: GeneratedApp.plantedFunction, intent: .fixed, release: "2", note: nil, time: 0)
        ]
        return try (1...days).map { day in
            source.today = Self.start + Int64(Self.releaseDay + day)
            let request = try MarksRequest(Parameters(prefix: "") { _ in [] }, extent: .brief)
            return try request.answer(from: source).standings[0].state
        }
    }

    private func source(trial: Int) -> GeneratedSource {
        let seed = SeededRandom.hash(SeededRandom.hash("fix \(works) \(installs) \(hasIDs)"), trial)
        let releases = [
            StagedFleet.Release(firstDay: 0),
            StagedFleet.Release(firstDay: Self.releaseDay, hangFactor: works ? 1 - Self.share : 1),
        ]
        let fleet = StagedFleet(installs: installs, days: Self.releaseDay + days + 1, releases: releases, seed: seed)
        var payloads: [Metrics] = []
        var events: [(event: Event, arrival: HangarModel.Day)] = []
        for id in 0..<installs {
            var random = SeededRandom(seed: seed, stream: -1 - id)
            let install = hasIDs ? Install(id: "generated-\(trial)-\(id)") : nil
            // One install in ten meets it in half of its hangs, and the others seldom.
            let chance = random.chance(0.1) ? 0.55 : 0.05
            for day in fleet.days(ofInstall: id) {
                let context = RolloutStudy.context(of: day)
                var payload = GeneratedRelease.payload(day.facts, adding: [], context: context, habit: 1, loop: 0)
                payload.install = install
                payloads.append(payload)
                for length in day.facts.hangMilliseconds where length >= 1000 && random.chance(Self.sampling) {
                    let isPlanted = !(works && day.release == 1) && random.chance(chance)
                    var event = GeneratedApp.hang(
                        in: isPlanted ? GeneratedApp.plantedCause : GeneratedApp.oldCause(using: &random),
                        seconds: Double(length) / 1000,
                        context: context, build: UInt64(day.release + 1))
                    event.install = install
                    event.date = payload.date
                    events.append((event, RolloutStudy.arrival(ofDiagnosticFrom: day, using: &random)))
                }
            }
        }
        return GeneratedSource(payloads: payloads, events: events)
    }
}
