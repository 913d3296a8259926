/// How two releases were held against each other for one figure.
package struct Design: Equatable, Sendable {
    package enum Linking: String, Sendable {
        /// Each install is held against itself, before and after its update.
        case paired
        /// Different installs are compared, and all of one install's payloads are one observation.
        case clustered
        /// Payloads are compared, with an allowance for devices that report on many days.
        case unlinked
    }

    package enum DayChoice: Equatable, Sendable {
        /// Each release on its own days, so a change that came on the date of the release looks like the release's.
        case all
        /// Likewise, but the days of an incident are held only against each other.
        case splitAtIncident
        /// Only the days on which both were in use, which are this many.
        case shared(Int)
    }

    package var linking: Linking = .unlinked
    package var days: DayChoice = .all
    /// The installs that it rests on, where they have ids: those on both releases, and those seen on each.
    package var pairedInstalls: Int = 0
    package var installs: Pair<Int>?
    /// Whether those are a sample of the fleet's.
    package var isSampled: Bool = false

    /// The number of days on which both releases were in use. Nil unless it rests on those days alone.
    package var sharedDays: Int? { if case .shared(let count) = days { count } else { nil } }
}
