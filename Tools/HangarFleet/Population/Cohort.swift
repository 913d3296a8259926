/// The generated devices that run one release. Equal settings give equal days.
package struct Cohort: Sendable {
    package var deviceCount: Int
    /// Decides what happens on each day.
    package var seed: UInt64
    /// Decides who the devices are. Two cohorts that share it are the same people before and after an update.
    package var populationSeed: UInt64
    package var firstDay: Day = .start
    /// Each device reports daily from `firstDay`, for a number of days drawn evenly from this range.
    package var days: ClosedRange<Int> = 1...1
    package var models: [DeviceModel] = DeviceModel.mix()
    /// How many versions of each major system are in use.
    package var minorVersions: Int = 1
    /// Scales how often the app hangs, and nothing else.
    package var hangFactor: Double = 1

    package init(deviceCount: Int, seed: UInt64) {
        self.deviceCount = deviceCount
        self.seed = seed
        populationSeed = ~seed
    }

    /// The same days whichever other devices are drawn, so threads can share out a cohort by id.
    package func days(ofDevice id: Int) -> [DeviceDay] {
        let device = Device(
            id: id, models: models, minorVersions: minorVersions, populationSeed: populationSeed)
        var random = SeededRandom(seed: seed, stream: id)
        return (0..<random.integer(in: days)).map {
            DeviceDay(device: device, day: firstDay.advanced(by: $0), hangFactor: hangFactor, seed: random.next())
        }
    }
}
