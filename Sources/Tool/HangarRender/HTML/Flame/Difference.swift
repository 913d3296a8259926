import HangarAnalysis
import HangarModel

/// Puts the stacks of two releases on one scale: the estimated rate where there is one, or else the share.
struct Difference {
    let scale: FlameGraph.Scale
    let caption: String
    private let releases: Pair<[Release]>
    private let factors: Pair<Double>

    /// Nil where a side has no stacks and is not known to have a rate of zero, since all would look new or gone.
    init?(_ kind: KindComparison, in comparison: Comparison) {
        let rates = kind.obstacle == .rateUnknown ? nil : kind.rates
        let wholes = rates ?? Pair(100, 100)
        guard zip(kind.weights.both, wholes.both).allSatisfy({ $0 > 0 || $1 == 0 }) else { return nil }
        let each = zip(kind.weights.both, wholes.both).map { $0 > 0 ? $1 / $0 : 0 }
        let isTimed = kind.measure?.metric != nil
        let rateUnit: Unit = isTimed ? .secondsPerHour : .events
        factors = Pair(each[0], each[1])
        releases = Pair(comparison.base.releases, comparison.candidate.releases)
        scale = FlameGraph.Scale(
            unit: rates == nil ? .percent : rateUnit,
            suffix: rates == nil || isTimed ? "" : " per hour",
            sides: (comparison.base.name, comparison.candidate.name, comparison.tolerance))
        let basis =
            rates == nil
            ? "Widths are shares, for want of a rate, so when one cause grows the others seem to shrink."
            : "Widths are estimated rates: a stack's share times the measured rate."
        let unnamed =
            comparison.missingSymbols.isEmpty ? "" : " An address with no symbols looks new or gone in another build."
        caption = "\(basis) A frame's change is not tested, so a narrow one may be noise.\(unnamed)"
    }

    func samples(_ rows: [StackTable.Row], in table: StackTable) -> [FlameGraph.Sample] {
        let base = table.releases.map { releases.base.contains($0) ? factors.base : 0 }
        let candidate = table.releases.map { releases.candidate.contains($0) ? factors.candidate : 0 }
        return rows.map {
            FlameGraph.Sample(
                node: $0.node, weight: $0.weight * candidate[$0.release], base: $0.weight * base[$0.release])
        }
    }
}
