/// A phone and its owner's habits. They last from day to day, which is why one device's payloads are not independent.
package struct Device: Sendable {
    private static let regions: [String] = ["US", "US", "US", "GB", "DE", "CA", "JP", "IN"]
    private static let pageSize: Int = 0x4000

    package let id: Int
    package let model: DeviceModel
    package let system: SystemVersion
    /// The system as a payload names it. It may be a later minor version, whose libraries are taken to be the same.
    let systemName: String
    let region: String
    let medianForegroundSeconds: Double
    /// What makes two phones of one model differ: a full disk, a worn battery, a long order history.
    let hangProneness: Double
    let sharedCacheSlide: Int

    init(id: Int, models: [DeviceModel], minorVersions: Int, populationSeed: UInt64) {
        var random = SeededRandom(seed: populationSeed, stream: id)
        self.id = id
        model = models[random.index(weightedBy: models.map(\.weight))]
        system = random.chance(model.slowness > 1.5 ? 0.35 : 0.65) ? .iOS26 : .iOS18
        let minor = id % minorVersions
        systemName = minor == 0 ? system.name : "iPhone OS \(system == .iOS18 ? 18 : 26).\(6 + minor) (X\(minor))"
        region = random.element(of: Self.regions)
        medianForegroundSeconds = random.logNormal(median: 900, spread: 0.85)
        hangProneness = random.logNormal(median: 1, spread: 0.35)
        sharedCacheSlide = Self.slide(using: &random)
    }

    static func slide(using random: inout SeededRandom) -> Int {
        random.integer(in: 1...0x1400) * pageSize
    }
}
