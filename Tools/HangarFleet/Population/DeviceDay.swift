/// What happened on one device in one day: the facts behind a metric payload and that day's diagnostics.
package struct DeviceDay: Sendable {
    /// The foreground time of Xcode's simulated payloads, by which readers may recognise them.
    private static let simulatedForegroundSeconds: Int = 700

    package let device: Device
    package let day: Day
    package let foregroundSeconds: Int
    package let hangMilliseconds: [Int]
    package let launchMilliseconds: [Int]
    package let resumeMilliseconds: [Int]
    /// Milliseconds a second.
    package let scrollHitchRatio: Int
    /// Milliseconds a second. Reported from iOS 26.
    package let hitchRatio: Int?
    package let peakMemoryKilobytes: Int
    package let exits: Exits
    /// Decides the figures that only a written payload needs.
    let detailSeed: UInt64

    package var foregroundHours: Double { Double(foregroundSeconds) / 3600 }

    /// Hang time as a reader of the histogram can know it: each hang at the middle of its bucket.
    package var hangSeconds: Double {
        hangMilliseconds.reduce(0) { $0 + Histogram.midpoint(ofBucketHolding: $1) } / 1000
    }

    init(device: Device, day: Day, hangFactor: Double, useFactor: Double = 1, seed: UInt64) {
        var random = SeededRandom(seed: seed)
        let drawn = random.wholeLogNormal(median: device.medianForegroundSeconds * useFactor, spread: 0.5)
        let seconds = min(max(drawn, 20), 12 * 3600)
        let hours = Double(seconds) / 3600
        let slowness = device.model.slowness
        self.device = device
        self.day = day
        foregroundSeconds = seconds == Self.simulatedForegroundSeconds ? seconds + 1 : seconds
        launchMilliseconds = (0...random.poisson(mean: 1.5 * hours)).map { _ in
            random.wholeLogNormal(median: 680 * slowness, spread: 0.3)
        }
        resumeMilliseconds = (0..<random.poisson(mean: 5 * hours)).map { _ in
            random.wholeLogNormal(median: 130 * slowness, spread: 0.35)
        }
        let hitches = random.logNormal(median: 3.4 * slowness, spread: 0.5)
        scrollHitchRatio = Int(hitches.rounded())
        hitchRatio = device.system == .iOS26 ? random.wholeLogNormal(median: 1.6 * hitches, spread: 0.2) : nil
        peakMemoryKilobytes = random.wholeLogNormal(median: 190_000 + 40_000 * hours.squareRoot(), spread: 0.2)
        exits = Exits(foregroundHours: hours, slowness: slowness, using: &random)
        detailSeed = random.next()
        // Last, so that the hang factor changes no other draw.
        let expectedHangs = 5.5 * hours * slowness * device.hangProneness * hangFactor
        hangMilliseconds = (0..<random.poisson(mean: expectedHangs)).map { _ in
            250 + random.wholeLogNormal(median: 260, spread: 1.05)
        }
    }
}
