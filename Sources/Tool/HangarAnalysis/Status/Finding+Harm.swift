import HangarModel

extension Finding {
    /// Worst first. What has ended comes after what goes on, and improvements come last.
    package static func ranked(_ findings: [Finding]) -> [Finding] {
        findings.map { (key: $0.sortKey, finding: $0) }.sorted { $0.key < $1.key }.map(\.finding)
    }

    private var sortKey: (stage: Int, harm: Double, shape: Int, owner: Release, name: String, since: Day) {
        let names = [releases?.candidate.name, measure?.name, suspects.first?.cause.id].compactMap(\.self)
        return (stage, -abs(harm), Shape.allCases.firstIndex(of: shape) ?? 0, owner, names.joined(), since ?? 0)
    }

    private var stage: Int {
        if shape.isGoodNews { return 2 }
        return isOpen ? 0 : 1
    }

    /// Roughly the seconds a day that it costs all users together. A release counts as if all had it, since they soon will.
    private var harm: Double { harmPerHour * max(fleetHours, 1) * (incident?.useShare ?? 1) }

    private var harmPerHour: Double {
        guard let measure else { return Self.guess(for: kind) }
        guard let rates, incident?.basis != .burstOfReports else {
            let isRise = shape == .regression || shape == .incident
            return Self.guess(for: kind) * (isRise ? min(ratio?.value ?? 1, 100) : 1)
        }
        let change = rates.candidate - rates.base
        let cost: Double =
            switch measure {
            case .metric(.hangRate), .longHangs: 1
            // An hour has about three launches, and six minutes of scrolling or animation.
            case .metric(.launchTime): 3
            case .metric(.scrollHitchRate), .metric(.hitchRate): 0.36
            // Memory costs nothing by itself, so doubling it counts as a second.
            case .metric: 1 / max(rates.base, rates.candidate / 10)
            // A crash or a kill on screen costs a minute. One in the background costs a cold launch.
            case .exit(.background, _): 2
            case .exit, .exits: 60
            }
        // A cause is a part of any regression that it belongs to, and comes after that.
        return change * cost * (shape == .newCause || shape == .returned ? 0.5 : 1)
    }

    /// Where no rate is known: what a kind's usual rate would cost.
    private static func guess(for kind: Kind?) -> Double {
        switch kind {
        case .crash, .watchdog, .memory: 1
        case .hang, .launch: 0.2
        default: 0.05
        }
    }
}
