import Foundation
import HangarModel

/// A figure that rose with no release to blame: on a date, in the releases that were already out, or with a new OS version.
package struct Incident: Sendable {
    /// The part of the fleet that it is confined to.
    package struct Slice: Equatable, Sendable {
        package let dimension: ReportDimension
        package let value: String

        func contains(_ devices: FleetDays.Devices) -> Bool {
            guard dimension == .os else { return devices.model == value }
            return devices.system == value || devices.system?.hasPrefix(value + ".") == true
        }

        func contains(_ context: Context) -> Bool {
            contains(FleetDays.Devices(model: context.device, system: context.os?.description))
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
    package let days: ClosedRange<Day>
    package let isOngoing: Bool
    /// Before, and during, within the releases.
    package let rates: Pair<Double>
    /// Its interval takes in that of `fleetRates` too.
    package let ratio: Ratio
    /// The same for all releases together, against the week before.
    var fleetRates: Pair<Double>?
    /// The releases that had use on those days, and the slice's share of that use.
    package let releases: [Release]
    package var useShare: Double = 1
}
