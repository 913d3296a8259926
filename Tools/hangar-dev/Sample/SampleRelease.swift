import HangarFleet

/// The settings of one release in the bundled sample.
struct SampleRelease {
    /// The hang time that 2.1.0's new cause adds, where all of 2.0.0's is 1.
    private static let addedHangTime: Double = 0.7

    static let first = SampleRelease(version: "1.9.0", number: "190", firstDay: 0, hangFactor: 1, mix: Cause.baseMix)
    /// It mends the search, which 2.1.0 breaks again.
    static let old = SampleRelease(
        version: "2.0.0", number: "200", firstDay: 15, hangFactor: 1, mix: Cause.baseMix.filter { $0.key != .search })
    static let new = SampleRelease(
        version: "2.1.0", number: "210", firstDay: 33, hangFactor: 1 + addedHangTime,
        mix: Cause.baseMix.merging([.priceFormatter: addedHangTime], uniquingKeysWith: +))
    static let all: [SampleRelease] = [first, old, new]

    /// Six weeks. The sign-in server is slow for three days, in the middle of 2.0.0's rollout.
    static var fleet: StagedFleet {
        let releases = all.map { StagedFleet.Release(firstDay: $0.firstDay, hangFactor: $0.hangFactor) }
        var fleet = StagedFleet(installs: 220, days: 42, releases: releases, seed: 2)
        fleet.stages = [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1]
        fleet.dailyUse = 0.75
        fleet.outage = StagedFleet.Outage(days: 21...23, addedHangs: 1.2)
        return fleet
    }

    let version: String
    let number: String
    let firstDay: Int
    let hangFactor: Double
    let mix: [Cause: Double]

    var seed: UInt64 { UInt64(number) ?? 0 }
}
