/// A candidate on its first day, which has little or nothing to show but its diagnostics.
package enum YoungRelease: String, CaseIterable, Sendable {
    /// The whole fleet has moved to it, and it crashes as the base did. No metric payload has come.
    case quietFirstDay
    /// A fifth of the fleet has it, and it crashes twice an hour. No metric payload has come.
    case crashStorm
    /// It has 29 payloads, and is unchanged.
    case smallUnchanged
    /// It has 29 payloads, and hangs ten times as much.
    case smallBad

    package var hasMetrics: Bool { self == .smallUnchanged || self == .smallBad }

    var hangFactor: Double { self == .smallBad ? 10 : 1 }
    var addedCrashesPerHour: Double { self == .crashStorm ? 2 : 0 }

    func devices(inFleetOf fleet: Int) -> Int {
        switch self {
        case .quietFirstDay: fleet
        case .crashStorm: fleet / 5
        case .smallUnchanged, .smallBad: 29
        }
    }
}
