import HangarModel

/// One group's weight, split among causes and what no app function accounts for.
package struct GroupSummary: Sendable {
    /// The name that `unattributedParts` has for what a monitor's CPU reports have no stacks of.
    static let unsampledPart: String = "time that was not sampled"

    package let group: Group
    package let events: Int
    package let weight: Double
    /// The group's events and weight in each release, oldest first.
    package let releases: [Cause.InRelease]
    /// The days on which each release had events.
    let days: [Release: ReportingDays]
    /// The reasons for which the processes ended. Empty unless the events are crashes or kills.
    package let exitReasons: Set<ExitReason>
    /// Heaviest first.
    package let causes: [Cause]
    /// How many there are. A slice may list fewer.
    package let causeCount: Int
    package let unattributed: Double
    package let unattributedReleases: [Cause.InRelease]
    /// By library or, for kills that show no cause, by reason. The shares are of the group.
    package let unattributedParts: [Portion<String>]
    package let unattributedDiagnosis: Diagnosis

    /// The first cause, unless more was seen to lie outside the app's functions. Time that was not sampled may lie anywhere.
    package var leadingCause: Cause? {
        let unsampled = unattributedParts.first { $0.item == Self.unsampledPart }?.share ?? 0
        return causes.first.flatMap { $0.share >= unattributed - unsampled ? $0 : nil }
    }
}
