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
    /// For a storm, the use that it was divided by, where that is the release's own sessions.
    package internal(set) var sessionHours: Double?
    /// The foreground hours that the whole fleet has in a day.
    var fleetHours: Double = 0

    package var incident: Incident? { if case .incident(let incident) = basis { incident } else { nil } }
    package var standing: Standing? { if case .mark(let standing) = basis { standing } else { nil } }
    package var kind: Kind? { measure?.kind ?? suspects.first?.cause.group.kind }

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
