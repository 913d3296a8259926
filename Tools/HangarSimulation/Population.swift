import Foundation
import HangarFleet
import HangarModel

/// Who runs the generated app.
package enum Population: String, Sendable {
    /// 5 models and 2 OS versions. Each device reports daily for 1 to 28 days.
    case plain
    /// 40 models and 20 OS versions, most of them rare. The candidate's devices are on later minor versions.
    case wide
    /// Harder than the allowance for repeats assumes: every device reports for all 28 days, its hitches and memory are
    /// mostly its own, and 1 in 500 crashes 20 times a day.
    case persistent

    func cohort(devices: Int, seed: UInt64, scenario: Scenario) -> Cohort {
        var cohort = Cohort(deviceCount: devices, seed: seed)
        cohort.days = self == .persistent ? 28...28 : 1...28
        cohort.hangFactor = scenario.plantedLengths == nil ? scenario.hangFactor : 1
        cohort.models = DeviceModel.mix(slowShare: scenario.slowShare).flatMap { model in
            (1...(self == .wide ? 8 : 1)).map { rank in
                DeviceModel(
                    identifier: "\(model.identifier)-\(rank)", slowness: model.slowness * (0.95 + 0.05 * Double(rank)),
                    weight: model.weight / Double(rank))
            }
        }
        return cohort
    }

    /// How many times a day one device crashes on top of the usual.
    func crashLoop(using random: inout SeededRandom) -> Int { self == .persistent && random.chance(0.002) ? 20 : 0 }

    func system(of device: Device, isCandidate: Bool, using random: inout SeededRandom) -> OSVersion {
        let lag = self == .wide ? Int(-1.5 * log(random.fraction())) + (isCandidate ? 0 : 1) : 0
        return OSVersion(platform: "iOS", number: "\(device.system == .iOS18 ? 18 : 26).\(max(0, 9 - lag))")
    }
}
