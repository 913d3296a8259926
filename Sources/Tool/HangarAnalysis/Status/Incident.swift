import HangarModel

/// A figure that rose with no release to blame: on a date, in the releases that were already out, or with a new OS version.
package struct Incident: Sendable {
    /// The part of the fleet that it is confined to.
    package struct Slice: Equatable, Sendable {
        package let dimension: ReportDimension
        package let value: String

        /// Only for a slice by model or by OS version. A major version takes in its minor ones.
        func contains(_ devices: FleetDays.Devices) -> Bool {
            guard dimension == .os else { return devices.model == value }
            return devices.system == value || devices.system?.hasPrefix(value + ".") == true
        }

        func contains(_ context: Context) -> Bool {
            guard dimension != .release else { return context.release.name == value }
            return contains(FleetDays.Devices(of: context))
        }
    }

    package enum Basis: Sendable {
        /// The same releases on the days before.
        case earlierDays
        /// The same releases, models and days on other versions of the system.
        case otherSystems
        /// Diagnostics alone, against as many as the days before would explain. The rates are reports a day.
        case burstOfReports
    }

    package let measure: CohortTotals.Measure
    package let basis: Basis
    package var slice: Slice?
    package var days: ClosedRange<Day>
    package var isOngoing: Bool
    /// Before, and during, within the releases.
    package var rates: Pair<Double>
    /// Its interval takes in that of `fleetRates` too.
    package var ratio: Ratio
    /// The same for all releases together, against the week before.
    var fleetRates: Pair<Double>?
    /// The releases in which it rose, and those in which it is shown not to have.
    package var releases: [Release]
    package var spared: [Release] = []
    /// The part of those days' use that it touches.
    package var useShare: Double = 1
    /// Whether its days stop where another incident begins, although it may go on.
    var isCutShort: Bool = false
}
