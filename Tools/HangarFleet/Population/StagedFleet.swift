import Foundation

/// Generated installs that live through several releases, with all that makes a real rollout hard to judge.
///
/// Use is heavy-tailed, a fifth of the devices are slow, and weekends have more use and more hangs. Releases reach people in
/// stages. Those who use the app most, and those whose phones hang most, get them first, and a long hang makes anyone
/// likelier to update the next day.
package struct StagedFleet: Sendable {
    package struct Release: Sendable {
        /// Days count from the fleet's first.
        package let firstDay: Int
        package var hangFactor: Double
        /// From this day on, everyone is back on the release before.
        package var withdrawnOn: Int?

        package init(firstDay: Int, hangFactor: Double = 1) {
            self.firstDay = firstDay
            self.hangFactor = hangFactor
        }
    }

    /// Days on which every release hangs more.
    package struct Outage: Sendable {
        package let days: ClosedRange<Int>
        /// What it adds, where the usual hang time is 1.
        package let addedHangs: Double
        package var model: String?

        package init(days: ClosedRange<Int>, addedHangs: Double) {
            self.days = days
            self.addedHangs = addedHangs
        }

        fileprivate func hangsAdded(on day: Int, to device: Device) -> Double {
            let isHit = days.contains(day) && (model == nil || model == device.model.identifier)
            return isHit ? addedHangs : 0
        }
    }

    package struct InstallDay: Sendable {
        package let facts: DeviceDay
        package let number: Int
        /// A place in `releases`.
        package let release: Int
        /// What the outage adds on this day, or 0.
        package let addedHangs: Double
    }

    /// The shares of the App Store's phased release, one for each day.
    package static let phasedRelease: [Double] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]

    package let installs: Int
    package let days: Int
    package let releases: [Release]
    package let seed: UInt64
    package var stages: [Double] = phasedRelease
    package var outage: Outage?
    /// The chance that an install is used on a day.
    package var dailyUse: Double = 0.85
    /// The chance of updating on the day after a hang of 2 s or more, where a release is on offer.
    package var updateAfterHang: Double = 0.3

    /// The first release is the one that everyone starts on.
    package init(installs: Int, days: Int, releases: [Release], seed: UInt64) {
        self.installs = installs
        self.days = days
        self.releases = releases
        self.seed = seed
    }

    package func days(ofInstall id: Int) -> [InstallDay] {
        let device = Device(id: id, models: DeviceModel.mix(), minorVersions: 1, populationSeed: ~seed)
        var random = SeededRandom(seed: seed, stream: id)
        let place = Self.placeInQueue(of: device, using: &random)
        // Not everyone takes an update on the day that it is offered.
        let delay = Int(random.logNormal(median: 0.7, spread: 1))
        var current = 0
        var hasHung = false
        var found: [InstallDay] = []
        for number in 0..<days {
            if let offered = releases.lastIndex(where: { $0.firstDay <= number && number < $0.withdrawnOn ?? .max }) {
                let stage = stages.firstIndex { $0 >= place }.map {
                    releases[offered].firstDay + $0 + ($0 > 0 ? delay : 0)
                }
                let isDriven = hasHung && random.chance(updateAfterHang)
                if offered < current || isDriven || number >= stage ?? .max { current = offered }
            }
            hasHung = false
            guard random.chance(dailyUse) else { continue }

            // The fleet's first day is a Monday.
            let isWeekend = number % 7 >= 5
            let added = outage?.hangsAdded(on: number, to: device) ?? 0
            let facts = DeviceDay(
                device: device, day: .start.advanced(by: number),
                hangFactor: (releases[current].hangFactor + added) * (isWeekend ? 1.12 : 1),
                useFactor: isWeekend ? 1.4 : 1,
                seed: random.next())
            hasHung = facts.hangMilliseconds.contains { $0 >= 2000 }
            found.append(InstallDay(facts: facts, number: number, release: current, addedHangs: added))
        }
        return found
    }

    /// From 0 for the first to get a release to 1 for the last.
    private static func placeInQueue(of device: Device, using random: inout SeededRandom) -> Double {
        let proneness = log(device.hangProneness) / 0.35
        let use = log(device.medianForegroundSeconds / 900) / 0.85
        let luck = log(random.logNormal(median: 1, spread: 1))
        let eagerness = (proneness + use + luck) / 3.squareRoot()
        return erfc(eagerness / 2.squareRoot()) / 2
    }
}
