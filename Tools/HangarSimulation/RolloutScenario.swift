import HangarAnalysis
import HangarFleet
import HangarModel

/// What happens during a generated rollout. The candidate comes out on day 14.
package enum RolloutScenario: String, CaseIterable, Sendable {
    /// Each install has 14 days on each release, and the candidate hangs a quarter or 15% more.
    case quarterMore, littleMore
    case unchanged
    /// From a day in mid-rollout, every release hangs twice as much.
    case doubling
    /// The candidate adds half as much hang time in a new function, and the outage adds as much again in an old one.
    case regressionAndIncident
    /// From that day, one model hangs three times as much.
    case oneModel
    /// 1% of the fleet has the candidate for a day, and it crashes ten times as much: in a new function, or in the old ones.
    case crashesInNewCause, crashesInOldCauses
    /// Nothing changes, but one install's clock is 60 years ahead and another's 20 days behind.
    case wrongClocks
    /// Nothing changes, but two days' reports are lost.
    case lostDays
    /// The candidate is unchanged, and is withdrawn after eight days.
    case rolledBack
    /// Nothing changes, but one install crashes 60 times a day once it has updated, in a function of its own.
    case crashLoop

    static let releaseDay: Int = 14
    static let outageDay: Int = 19
    /// The old cause in which an outage of its own hangs.
    static let outageCause: Int = 4
    static let slowModel: String = "iPhone14,5"

    /// Whether nothing is to be found.
    package var isQuiet: Bool { [.unchanged, .wrongClocks, .lostDays, .rolledBack, .crashLoop].contains(self) }

    var isFirstDay: Bool { self == .crashesInNewCause || self == .crashesInOldCauses }
    var hasFixedDays: Bool { self == .quarterMore || self == .littleMore }

    var hangFactor: Double {
        switch self {
        case .quarterMore: 1.25
        case .littleMore: 1.15
        case .regressionAndIncident: 1.5
        default: 1
        }
    }

    /// The days on which the status is looked at.
    var looks: [Int] {
        if isQuiet { return Array(Self.releaseDay + 1...Self.releaseDay + 28) }
        if isFirstDay { return [4] }
        if hasFixedDays { return [50] }
        return self == .doubling ? [21, 24, 29] : [29]
    }

    func fleet(installs: Int, seed: UInt64) -> StagedFleet {
        var candidate = StagedFleet.Release(firstDay: isFirstDay ? 4 : Self.releaseDay, hangFactor: hangFactor)
        if self == .rolledBack { candidate.withdrawnOn = Self.releaseDay + 8 }
        var fleet = StagedFleet(
            installs: installs, days: (looks.last ?? 0) + 1, releases: [StagedFleet.Release(firstDay: 0), candidate],
            seed: seed)
        if hasFixedDays { fleet.dailyUse = 1 }
        if isFirstDay { fleet.updateAfterHang = 0 }
        if [.doubling, .regressionAndIncident, .oneModel].contains(self) {
            fleet.outage = StagedFleet.Outage(days: Self.outageDay...100, addedHangs: self == .oneModel ? 2 : 1)
            if self == .oneModel { fleet.outage?.model = Self.slowModel }
        }
        return fleet
    }

    /// Whether the last look found all that was planted.
    func isFound(in findings: [Finding]) -> Bool {
        let regression = findings.first { $0.shape == .regression && $0.measure == .metric(.hangRate) }
        let start = Int64(HangarFleet.Day.start.sinceEpoch + Self.outageDay)
        let incident = findings.first {
            $0.shape == .incident && $0.measure == .metric(.hangRate) && abs(($0.since ?? 0) - start) <= 1
        }
        let names: (Finding?) -> [String]? = { $0?.suspects.map(\.cause.label.title) }
        return switch self {
        case .quarterMore, .littleMore: regression != nil
        case .doubling: incident != nil && incident?.incident?.slice == nil
        case .oneModel: incident?.incident?.slice?.value == Self.slowModel
        case .regressionAndIncident:
            names(regression) == [GeneratedApp.plantedFunction] && names(incident) == ["old\(Self.outageCause)()"]
        case .crashesInNewCause, .crashesInOldCauses: findings.contains { $0.shape == .regression && $0.kind == .crash }
        case .unchanged, .wrongClocks, .lostDays, .rolledBack, .crashLoop: false
        }
    }

    /// Whether a finding says something that was not planted.
    func isFalse(_ finding: Finding) -> Bool {
        let isOfHangs = finding.kind == .hang
        return switch self {
        case .quarterMore, .littleMore: !(finding.shape == .regression && isOfHangs)
        case .doubling, .oneModel: !(finding.shape == .incident && isOfHangs)
        case .regressionAndIncident: !isOfHangs || [.improvement, .returned].contains(finding.shape)
        case .crashesInNewCause, .crashesInOldCauses: finding.kind != .crash || finding.shape == .incident
        case .unchanged, .wrongClocks, .lostDays, .rolledBack, .crashLoop: true
        }
    }
}
