import HangarModel

/// One side's evidence on a cause's share of its kind.
struct SideEvidence: Sendable {
    /// Nil for a side with no reports.
    let share: Double?
    /// The reports of the cause, and of the kind, or as many of equal weight as they are worth.
    let events: Double
    let total: Double
}

/// Some reports, sorted into strata within which the two sides of a comparison are alike.
struct ReportShares: Sendable {
    struct Stratum: Hashable, Sendable {
        let name: String
        let period: Int
    }

    private(set) var strata: [Stratum: (events: Int, weight: Weight)] = [:]

    mutating func add(_ cell: Cause.InRelease.Cell, to stratum: Stratum) {
        strata[stratum, default: (0, .zero)].events += cell.events
        strata[stratum, default: (0, .zero)].weight += cell.weight
    }

    static func of(_ parts: [Cause.InRelease], in releases: Pair<[Release]>, periods: Periods, byDevice: Bool)
        -> Pair<ReportShares>
    {
        releases.map { side in
            var shares = ReportShares()
            for part in parts where side.contains(part.release) {
                for cell in part.cells {
                    let name = byDevice ? cell.key.family : ""
                    shares.add(cell, to: Stratum(name: name, period: periods.number(of: cell.key.day)))
                }
            }
            return shares
        }
    }
}

extension Pair<ReportShares> {
    /// Each side's share of the whole, with Mantel and Haenszel's weights. Nil where the sides have no stratum in common.
    func adjusted(within whole: Pair<ReportShares>, isByWeight: Bool) -> Pair<SideEvidence>? {
        var sums = Pair<(share: Double, events: Double, inverseTotal: Double)>((0, 0, 0), (0, 0, 0))
        var allWeight: Double = 0
        for stratum in whole.base.strata.keys.sorted(by: { ($0.name, $0.period) < ($1.name, $1.period) }) {
            let totals = whole.map { $0.strata[stratum] ?? (0, .zero) }
            guard totals.base.events > 0, totals.candidate.events > 0 else { continue }
            let weight = totals.map { Double($0.events) }.mantelHaenszelWeight
            allWeight += weight
            for isCandidate in [false, true] {
                let total = totals[isCandidate: isCandidate]
                let own = self[isCandidate: isCandidate].strata[stratum] ?? (0, .zero)
                let byCount = Double(own.events) / Double(total.events)
                sums[isCandidate: isCandidate].share +=
                    weight * (isByWeight ? own.weight.share(of: total.weight) : byCount)
                sums[isCandidate: isCandidate].events += weight * byCount
                sums[isCandidate: isCandidate].inverseTotal += weight * weight / Double(total.events)
            }
        }
        guard allWeight > 0 else { return nil }
        return sums.map { side in
            let total = allWeight * allWeight / side.inverseTotal
            return SideEvidence(share: side.share / allWeight, events: side.events / allWeight * total, total: total)
        }
    }
}

extension [Cause.InRelease] {
    /// The reports in each side's releases.
    func events(in releases: Pair<[Release]>) -> Pair<Int> {
        releases.map { side in reduce(0) { $0 + (side.contains($1.release) ? $1.events : 0) } }
    }

    /// The seconds, bytes or events in each side's releases.
    func weights(in releases: Pair<[Release]>) -> Pair<Double> {
        releases.map { side in reduce(0) { $0 + (side.contains($1.release) ? $1.weight : 0) } }
    }
}
