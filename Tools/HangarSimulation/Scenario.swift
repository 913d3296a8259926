/// What differs in the candidate release.
package enum Scenario: String, CaseIterable, Sendable {
    case unchanged
    /// Slow models go from 20% of the devices to 50%.
    case moreOldPhones
    /// Every cause hangs 25% more.
    case moreHangs
    /// The old causes keep their rates, and a new one adds 25%.
    case newCause
    /// Likewise, but all of the new cause's hangs last 1 to 2 s, so it has more than its share of the stacks.
    case newLongCause
    /// Likewise, but they last 300 to 700 ms, so it has no stacks at all.
    case newShortCause

    var slowShare: Double { self == .moreOldPhones ? 0.5 : 0.2 }

    var hangFactor: Double { self == .unchanged || self == .moreOldPhones ? 1 : 1.25 }

    /// The milliseconds that the new cause's hangs last, where they differ from the others.
    var plantedLengths: ClosedRange<Int>? {
        switch self {
        case .newLongCause: 1000...2000
        case .newShortCause: 300...700
        default: nil
        }
    }
}
