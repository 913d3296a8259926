import HangarFleet
import HangarModel
import Testing

@Suite struct ReleaseOrderTests {
    private func order(of versions: [(name: String, day: Int)]) -> [String?] {
        var history = ReleaseHistory()
        for version in versions {
            history.note(Release(app: "shop", version: version.name), at: Timestamp(version.day) * 86_400)
        }
        return ReleaseOrder(history).oldestFirst.map(\.version)
    }

    @Test(arguments: [
        ["2.9", "2.10", "10.0"],
        ["2.0.1", "2.1.0-alpha", "2.1.0-beta.2", "2.1.0-beta.10", "2.1.0-rc.1", "2.1.0", "2.1.1"],
        ["2.1.0-staging", "2.1.0-alpha.beta", "2.1.0-beta.3.abc1234", "2.1.0-beta.4-debug", "2.1.0", "2.1.0-hotfix2"],
        ["1.0b3", "1.0", "v1.1"], ["2.1.0", "2.1.0-5-g3fa9c1e", "2.1.0-12-g0b1c2d3", "2.2.0"],
    ])
    func versionsGoByTheirNamesWhateverTheirDates(names: [String]) {
        var random = SeededRandom(seed: 3)
        for _ in 0..<20 {
            #expect(order(of: names.map { ($0, Int.random(in: 0..<50, using: &random)) }) == names)
        }
    }

    @Test(arguments: [["9fa9c1e", "0b1c2d3", "5551234", "1e00abc"], ["zebra", "apple"], ["1.0", "hotfix", "1.1"]])
    func namesThatGiveNoOrderGoByTheirFirstDates(names: [String]) {
        #expect(order(of: names.enumerated().map { ($1, $0) }.reversed()) == names)
    }

    @Test func aFewWrongClocksChangeNoOrder() {
        let days = [("9fa9c1e", 400), ("0b1c2d3", 410)].flatMap { repeatElement($0, count: 20) }
        #expect(order(of: days + [("0b1c2d3", 0), ("0b1c2d3", 10), ("9fa9c1e", 900)]) == ["9fa9c1e", "0b1c2d3"])
    }

    @Test func latestAndPreviousAreTheFleets() {
        var history = ReleaseHistory()
        history.note(Release(app: "shop", version: "1"), at: 1)
        history.note(Release(app: "shop", version: "2"), at: 2)
        history.note(Release(app: "shop", version: "3", channel: .testFlight), at: 3)
        history.note(Release(app: "shop", version: "4", channel: .development), at: 4)
        history.note(Release(app: "shop", version: "5", isSimulated: true), at: 5)
        #expect(history.releases(called: .latest, within: Filter()).map(\.version) == ["2"])
        #expect(history.releases(called: .previous, within: Filter()).map(\.version) == ["1"])
    }
}
