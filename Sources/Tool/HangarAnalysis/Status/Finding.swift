import Foundation
import HangarModel

/// One thing that changed, as `hangar status` reports it.
package struct Finding: Sendable {
    package enum Shape: String, CaseIterable, Sendable {
        case regression, incident, newCause, returned, fixConfirmed, improvement

        package var isGoodNews: Bool { self == .fixConfirmed || self == .improvement }
    }

    /// What it rests on.
    package enum Basis: Sendable {
        /// Both releases' metric payloads.
        case comparison(Design)
        /// Diagnostics that are too many for any use that the release can have had. Its rate and ratio are floors.
        case storm
        /// Diagnostics, with the release's use inferred from how many others it has sent.
        case reportMix
        case incident(Incident)
        /// Reports of a cause that the release before has none of.
        case sightings
        /// A cause that the team has marked, against its rate before.
        indirect case mark(Standing)
    }

    /// What the latest release still has of an earlier one's regression, against the same base.
    package struct Remainder: Sendable {
        package let release: Release
        package let ratio: Ratio
    }

    package let shape: Shape
    package let basis: Basis
    /// The app in its channel.
    package let owner: Release
    /// The release that it is about, and the one that it was held against. An incident has neither.
    package var releases: Pair<Release>?
    package var measure: CohortTotals.Measure?
    package var since: Day?
    package var rates: Pair<Double>?
    package var ratio: Ratio?
    package var remainder: Remainder?
    package var suspects: [Suspect] = []
    /// Whether causes that the team ignores are a part of it.
    package var hasIgnoredCauses: Bool = false
    /// The reports of its suspects or, with none, of its kind.
    package var reach = Reach()
    /// The part of the fleet's present use that it touches.
    package var useShare: Double?
    /// Whether it is the newest release that could be judged that brings it to people.
    package var isInLatest: Bool = false
    /// The foreground hours that the whole fleet has in a day.
    var fleetHours: Double = 0

    package var incident: Incident? { if case .incident(let incident) = basis { incident } else { nil } }
    package var standing: Standing? { if case .mark(let standing) = basis { standing } else { nil } }
    package var kind: Kind? { measure?.kind ?? suspects.first?.cause.group.kind }

    /// For a storm, the use that it was divided by, where that is the release's own sessions.
    package internal(set) var sessionHours: Double?

    /// Whether it is harm that still goes on.
    package var isOpen: Bool { !shape.isGoodNews && incident?.isOngoing != false }

    /// Whether it rests on diagnostics alone, as a release's first day does.
    var isBeforeMetrics: Bool {
        switch basis {
        case .storm, .reportMix: true
        case .comparison, .incident, .sightings, .mark: false
        }
    }
}

/// A function behind a finding.
package struct Suspect: Sendable {
    package enum Change: Equatable, Sendable {
        case new, grown
        /// With the newest earlier release that had it.
        case returned(lastIn: Release)
        /// Its share did not move, but it is most of the reports.
        case dominant
        /// The finding is about its mark.
        case marked
    }

    package let cause: Cause
    package var change: Change
    /// Of its kind, in the release or on the incident's days.
    package let share: Double
}

// MARK: Harm

extension Finding {
    /// Worst first. What has ended comes after what goes on, and improvements come last.
    package static func ranked(_ findings: [Finding]) -> [Finding] {
        let keyed = findings.map { finding in
            let stage = finding.shape.isGoodNews ? 2 : finding.incident?.isOngoing == false ? 1 : 0
            let name = [finding.releases?.candidate.name, finding.measure?.name, finding.suspects.first?.cause.id]
            let place = Shape.allCases.firstIndex(of: finding.shape) ?? 0
            return (
                key: (
                    stage, -abs(finding.harm), place, finding.owner, name.map { $0 ?? "" }.joined(), finding.since ?? 0
                ), finding: finding
            )
        }
        return keyed.sorted { $0.key < $1.key }.map(\.finding)
    }

    /// Roughly the seconds a day that it costs all users together. A release counts as if all had it, since they soon will.
    var harm: Double { harmPerHour * max(fleetHours, 1) * (incident?.useShare ?? 1) }

    private var harmPerHour: Double {
        guard let measure else { return Self.guess(for: kind) }
        guard let rates, incident?.basis != .burstOfReports else {
            return Self.guess(for: kind)
                * (shape != .regression && shape != .incident ? 1 : min(ratio?.value ?? 1, 100))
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
