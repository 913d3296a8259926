import HangarModel

/// The answer to `hangar report`.
package struct Summary: Sendable {
    /// A binary of the app's for which there are no symbols.
    package struct MissingSymbols: Sendable {
        package let id: BuildID
        package let binary: String
        package let releases: [Release]
        /// The events whose stacks it is on.
        package let events: Int
        /// How many events' worth of causes it would name.
        package let value: Double
        /// The builds of a binary of this name for which there are symbols.
        package let otherBuilds: [BuildID]
    }

    /// By app and channel, and within those oldest first.
    package let releases: [ReleaseSummary]
    /// In the order of their kinds.
    package let groups: [GroupSummary]
    /// Most valuable first.
    package let missingSymbols: [MissingSymbols]

    /// By kind, then the fleet's before test builds', then share.
    package var causes: [Cause] {
        let key: (Cause) -> (Kind, Int, Double) = {
            ($0.group.kind, $0.group.owner.channel == .appStore ? 0 : 1, -$0.share)
        }
        return groups.flatMap(\.causes).sorted { key($0) < key($1) }
    }

    /// Those that any figure or cause here comes from.
    package var sources: [Source] {
        Source.allCases.filter { source in
            groups.contains { $0.group.source == source } || releases.contains { $0.hasMetrics && $0.source == source }
        }
    }

    /// Each kind's share with no cause, over all apps. Test builds count only for a kind that the fleet lacks, and
    /// simulated events only for one that has no real ones. It is that of the first source that has the kind.
    package var unattributed: [(kind: Kind, share: Double)] {
        Kind.allCases.compactMap { kind in
            let all: [GroupSummary] = groups.filter { $0.group.kind == kind }
            guard !all.isEmpty else { return nil }
            let fleet = all.filter(\.group.owner.isFleet)
            let real = all.filter { !$0.group.isSimulated }
            let eligible = [fleet, real].first { !$0.isEmpty } ?? all
            let source = Source.allCases.first { source in eligible.contains { $0.group.source == source } }
            let counted = eligible.filter { $0.group.source == source }
            let total: Double = counted.reduce(0) { $0 + $1.weight }
            let withoutCause: Double = counted.reduce(0) { $0 + $1.unattributed * $1.weight }
            return (kind, total > 0 ? withoutCause / total : 0)
        }
    }
}
