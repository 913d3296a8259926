import AnswerSupport
import Foundation
import HangarFleet
import HangarModel
import HangarPipeline
import HangarRender
import TestSupport
import Testing

extension StoreTests {
    /// A rollout with a regression, an incident and install ids.
    private func ingestRollout(into place: Place) throws {
        let sites = "\(repository)/Tests/Fixtures/TwoReleases/sites.json"
        let builds = try ["2.0.0", "2.1.0"].map { try Build(version: $0, sitesFile: sites) }
        let releases = [StagedFleet.Release(firstDay: 0), StagedFleet.Release(firstDay: 11, hangFactor: 2)]
        var fleet = StagedFleet(installs: 40, days: 18, releases: releases, seed: 1)
        fleet.stages = [0.3, 0.6, 1]
        fleet.outage = StagedFleet.Outage(days: 8...9, addedHangs: 3)
        var json = JSONWriter(.minified)
        for id in 0..<fleet.installs {
            for day in fleet.days(ofInstall: id) {
                json.envelope(
                    install: "install-\(id)", labels: [:],
                    around: MetricPayload(day.facts, build: builds[day.release]).write)
            }
        }
        let hangs = (1...3).map { #"{"install":"install-\#($0 % 2)","payload":\#(Payloads.hang(seconds: $0))}"# }
        try place.ingest("rollout", [String(decoding: json.bytes, as: UTF8.self)] + hangs)
    }

    @Test(arguments: Engine.all) func theStatusAndPairedComparisonsAreTheFilesOwn(engine: Engine) throws {
        let place = try Place(engine)
        try ingestRollout(into: place)
        let questions: [(View, String, String)] = [
            (.status, "until=2025-11-01", #""type": "incident""#),
            (.status, "until=2025-11-01&os=26", #""design": "paired""#),
            (.comparison, "base=2.0.0&candidate=2.1.0", #""design": "paired""#),
        ]
        for (view, items, expected) in questions {
            let stored = try ask(view, items, of: place.stored)
            #expect(stored.contains(expected), "\(items)")
            #expect(try difference(stored, ask(view, items, of: place.files)) == nil, "\(items)")
        }

        let lots = InstallLots(upTo: InstallLots.count / 4, and: [try #require(Install(id: "install-7")).lot])
        let chosen = try [place.stored, place.files].map { query in
            try query.read { try $0.installDays(matching: Filter(), in: lots).map(\.lot).sorted() }.result
        }
        #expect(chosen[0] == chosen[1])
        #expect(Set(chosen[0]).isSuperset(of: lots.others))
        #expect((3...20).contains(Set(chosen[0]).count))
    }

    @Test(arguments: Engine.all) func anEventsIDLeadsToItAndToItsInstall(engine: Engine) throws {
        let place = try Place(engine)
        try place.ingest(
            "hangs", (1...3).map { #"{"install":"install-\#($0 % 2)","payload":\#(Payloads.hang(seconds: $0))}"# })
        for query in [try place.stored, place.files] {
            var ids: [Double: String] = [:]
            try query.show { detail, _ in
                ids[detail.event.duration ?? 0] = detail.event.serial.map { UInt64($0).paddedHex }
            }
            func durations(_ items: String) throws -> [Double] {
                var found: [Double] = []
                try query.show(items) { detail, _ in found.append(detail.event.duration ?? 0) }
                return found.sorted()
            }
            let id = try #require(ids[3])
            #expect(try durations("event=\(id)") == [3])
            #expect(try durations("install-of=\(id)") == [1, 3])
        }
    }
}
