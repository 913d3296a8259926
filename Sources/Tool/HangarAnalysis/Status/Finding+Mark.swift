import HangarModel

extension Finding {
    /// A fix that worked is news for this many days.
    private static let daysOfGoodNews: Day = 28

    /// Nil where a mark has no news.
    package init?(_ standing: Standing, in rollout: Rollout) {
        guard let group = standing.group, let change = standing.change, group.owner == rollout.owner else {
            return nil
        }
        let age = (rollout.lastDay ?? 0) - (standing.since ?? rollout.lastDay ?? 0)
        guard standing.isBadNews || age < Self.daysOfGoodNews else { return nil }
        self.init(shape: standing.isBadNews ? .returned : .fixConfirmed, basis: .mark(standing), owner: rollout.owner)
        releases = change.release.map { Pair(standing.earlierReleases.last ?? $0, $0) }
        measure = Kind.withRates.contains(group.kind) ? .rate(of: group.kind) : nil
        since = standing.since
        ratio = change.ratio
        reach = standing.reach
        useShare = change.release.flatMap(rollout.useShare(from:))
        fleetHours = rollout.hoursADay
        guard let cause = standing.cause else { return }
        let share = cause.releases.first { $0.release == change.release }?.share ?? cause.share
        suspects = [Suspect(cause: cause, change: .marked, share: share)]
    }

    /// Takes out what the marks speak for: a cause's own finding where its mark has one, and all that ignored causes explain.
    package static func heeding(_ standings: [Standing], in findings: [Finding]) -> (kept: [Finding], muted: Int) {
        let ignored = Set(standings.filter(\.isMuted).map(\.id))
        let spokenFor = ignored.union(standings.filter(\.isBadNews).map(\.id))
        var muted = 0
        let kept = findings.compactMap { finding -> Finding? in
            if case .sightings = finding.basis {
                return spokenFor.contains(finding.suspects[0].cause.id) ? nil : finding
            }
            let hidden = finding.suspects.filter { ignored.contains($0.cause.id) }
            guard !hidden.isEmpty else { return finding }
            // What would be left of the rise without them.
            let rest = (finding.ratio?.value ?? .infinity) * (1 - hidden.reduce(0) { $0 + $1.share })
            if hidden.count == finding.suspects.count, !(rest > 1.25) {
                muted += 1
                return nil
            }
            var trimmed = finding
            trimmed.suspects.removeAll { ignored.contains($0.cause.id) }
            trimmed.hasIgnoredCauses = true
            return trimmed
        }
        return (kept, muted)
    }
}
