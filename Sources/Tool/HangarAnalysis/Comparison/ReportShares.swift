import HangarModel

/// One side's evidence on a cause's share of its kind.
struct SideEvidence: Sendable {
    /// Nil for a side with no reports.
    let share: Double?
    /// The reports of the cause, and of the kind, or as many of equal weight as they are worth.
    let events: Double
    let total: Double
}

/// Some reports, sorted into groups within which the two sides of a comparison are alike.
struct ReportShares: Sendable {
    struct Group: Hashable, Sendable {
        let name: String
        let period: Int
    }

    private(set) var groups: [Group: (events: Int, weight: Weight)] = [:]

    mutating func add(_ cell: Cause.InRelease.Cell, to group: Group) {
        groups[group, default: (0, .zero)].events += cell.events
        groups[group, default: (0, .zero)].weight += cell.weight
    }

    static func of(_ parts: [Cause.InRelease], in releases: Pair<[Release]>, periods: Periods, tellsDevices: Bool)
        -> Pair<ReportShares>
    {
        releases.map { side in
            var shares = ReportShares()
            for part in parts where side.contains(part.release) {
                for cell in part.cells {
                    shares.add(
                        cell,
                        to: Group(name: tellsDevices ? cell.key.family : "", period: periods.number(of: cell.key.day)))
                }
            }
            return shares
        }
    }
}

extension Pair<ReportShares> {
    /// Each side's share of the whole, with Mantel and Haenszel's weights. Nil where the sides have no group in common.
    func adjusted(within whole: Pair<ReportShares>, isByWeight: Bool) -> Pair<SideEvidence>? {
        var sums = Pair<(share: Double, events: Double, inverseTotal: Double)>((0, 0, 0), (0, 0, 0))
        var allWeight: Double = 0
        for group in whole.base.groups.keys.sorted(by: { ($0.name, $0.period) < ($1.name, $1.period) }) {
            let totals = whole.map { $0.groups[group] ?? (0, .zero) }
            guard totals.base.events > 0, totals.candidate.events > 0 else { continue }
            let weight = 1 / (1 / Double(totals.base.events) + 1 / Double(totals.candidate.events))
            allWeight += weight
            for isCandidate in [false, true] {
                let total = totals[isCandidate: isCandidate]
                let own = self[isCandidate: isCandidate].groups[group] ?? (0, .zero)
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
