import HangarFleet

/// The settings of one release in the bundled sample.
struct SampleRelease {
    /// The hang time that 2.1.0's new cause adds, where all of 2.0.0's is 1.
    private static let addedHangTime: Double = 0.7

    static let old = SampleRelease(
        version: "2.0.0", number: "200", firstDay: .start, seed: 200, hangFactor: 1, mix: Cause.baseMix)
    static let new = SampleRelease(
        version: "2.1.0", number: "210", firstDay: .start.advanced(by: 14), seed: 210, hangFactor: 1 + addedHangTime,
        mix: Cause.baseMix.merging([.priceFormatter: addedHangTime], uniquingKeysWith: +))
    static let all: [SampleRelease] = [old, new]

    let version: String
    let number: String
    let firstDay: Day
    let seed: UInt64
    let hangFactor: Double
    let mix: [Cause: Double]

    /// The same people in both releases, for one day each: the clearest comparison for the fewest bytes.
    var cohort: Cohort {
        var cohort = Cohort(deviceCount: 600, seed: seed)
        cohort.populationSeed = 1
        cohort.firstDay = firstDay
        cohort.hangFactor = hangFactor
        return cohort
    }
}
