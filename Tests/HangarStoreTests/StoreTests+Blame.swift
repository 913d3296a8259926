import HangarModel
import TestSupport
import Testing

@testable import HangarStore

/// A collector stores events' blames while questions are being answered.
extension StoreTests {
    private func blameAll(in place: Place, under naming: Naming) throws {
        try place.open().blameEvents(under: naming) { events in
            var batch = BlameBatch()
            batch.blames = events.map { _ in StoredBlame() }
            return batch
        }
    }

    /// Three events have a blame under that naming, and two have none.
    private func partlyBlamedStore(on engine: Engine, under naming: Naming) throws -> Place {
        let place = try Place(engine)
        try place.ingest("old", (1...3).map { Payloads.hang(seconds: $0) })
        try blameAll(in: place, under: naming)
        try place.ingest("new", [Payloads.hang(seconds: 4), undated])
        return place
    }

    @Test(arguments: Engine.all, ["the reader's", "others"])
    func eventsThatAreBlamedDuringAReadCountOnce(engine: Engine, rules: String) throws {
        let naming = Naming(rules: "the reader's")
        let place = try partlyBlamedStore(on: engine, under: naming)
        var summed = 0
        var fetched = 0
        try place.open().readFacts { facts in
            let stale = try facts.aggregate(Filter(), groupBy: Grouping([]), naming: naming) {
                summed += $0.clusters.map(\.events).reduce(0, +)
            }
            try blameAll(in: place, under: Naming(rules: rules))
            try facts.forEach(stale, naming: naming) { _ in fetched += 1 }
        }
        #expect(summed == 3)
        #expect(fetched == 2)
    }

    @Test(arguments: Engine.all) func eventsThatAreBlamedDuringACountAreNotLost(engine: Engine) throws {
        let naming = Naming(rules: "any")
        let place = try partlyBlamedStore(on: engine, under: naming)
        var fetched = 0
        try place.open().readFacts { facts in
            let unblamed = try facts.countBlamedEvents(Filter(), groupBy: Grouping([])).unblamed
            try blameAll(in: place, under: naming)
            try facts.forEach(unblamed, naming: naming) { _ in fetched += 1 }
        }
        #expect(fetched == 2)
    }
}
