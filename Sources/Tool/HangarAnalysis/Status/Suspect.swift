import HangarModel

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

extension Suspect {
    static let mostNamed: Int = 3
    private static let leastReports: Double = 5
    private static let leastGain: Double = 0.05
    /// In standard deviations, allowing for dozens of causes, and for installs that send two reports on average.
    private static let leastScore: Double = 3.3 * 2.squareRoot()
    static let dominantShare: Double = 0.7

    /// Once a figure is known to have risen: the causes whose share of the reports rose with it, largest first.
    /// `place` says whether a cell is from after the change, and with which others it can be compared, or leaves it out.
    static func risen(
        in summary: GroupSummary, place: (Cause.InRelease.CellKey) -> (isAfter: Bool, stratum: ReportShares.Stratum)?
    ) -> [Suspect] {
        var places: [ObjectIdentifier: (isAfter: Bool, stratum: ReportShares.Stratum)] = [:]
        for cell in summary.releases.lazy.flatMap(\.cells) { places[ObjectIdentifier(cell.key)] = place(cell.key) }
        func shares(_ parts: [Cause.InRelease]) -> Pair<ReportShares> {
            var shares = Pair(ReportShares(), ReportShares())
            for cell in parts.lazy.flatMap(\.cells) {
                if let (isAfter, stratum) = places[ObjectIdentifier(cell.key)] {
                    shares[isCandidate: isAfter].add(cell, to: stratum)
                }
            }
            return shares
        }
        let whole = shares(summary.releases)
        let wholeAfter = whole.candidate.total

        var risen: [(suspect: Suspect, gain: Double)] = []
        var dominant: Suspect?
        for cause in summary.causes where Double(cause.events) >= leastReports {
            let own = shares(cause.releases)
            let after = own.candidate.total
            let share = after.weight.share(of: wholeAfter.weight)
            guard Double(after.events) >= leastReports, share >= leastGain else { continue }
            if share >= dominantShare { dominant = Suspect(cause: cause, change: .dominant, share: share) }

            guard let seen = own.adjusted(within: whole, isByWeight: true) else { continue }
            let gain = (seen.candidate.share ?? 0) - (seen.base.share ?? 0)
            let pooled = (seen.base.events + seen.candidate.events) / (seen.base.total + seen.candidate.total)
            let deviation = (pooled * (1 - pooled) * (1 / seen.base.total + 1 / seen.candidate.total)).squareRoot()
            let gainByCount = seen.candidate.events / seen.candidate.total - seen.base.events / seen.base.total
            if gain >= leastGain, gainByCount > leastScore * deviation {
                risen.append((Suspect(cause: cause, change: .grown, share: share), gain))
            }
        }
        let ranked = risen.sorted { $0.gain > $1.gain }.prefix(mostNamed).map(\.suspect)
        return ranked.isEmpty ? [dominant].compactMap(\.self) : ranked
    }
}

extension ReportShares {
    fileprivate var total: (events: Int, weight: Weight) {
        strata.values.reduce(into: (events: 0, weight: .zero)) { total, stratum in
            total.events += stratum.events
            total.weight += stratum.weight
        }
    }
}
