import HangarAnalysis
import HangarModel

/// One kind's causes in both releases, the changed ones first, and its differential flame graph.
struct ChangeTable {
    let kind: KindComparison
    let comparison: Comparison
    /// For the first few causes.
    let details: [CauseDetail]
    let stacks: GroupStacks?
    let limits: PageLimits

    private var names: [String] { [comparison.base.name, comparison.candidate.name] }

    func markup(anchors: inout Anchors, opensGraph: Bool) -> Markup {
        let facts: String = zip(kind.events.both, names).map { "\(Format.count($0, "report")) in \($1)" }
            .joined(separator: ", ")
        let rows: [Markup] = kind.causes.prefix(limits.listedCauses).enumerated().map { index, entry in
            CauseRow(cause: entry.cause, detail: details.dropFirst(index).first, stacks: stacks).markup(
                anchor: anchors.next(for: entry.cause.id, kind: kind.group.kind), lead: .badge(entry.change),
                columns: columns(entry))
        }
        let graph: Markup? = stacks.map { stacks in
            stacks.difference == nil
                ? .disclosure("Flame graph of all \(kind.group.kind.plural)", stacks.flameGraph)
                : .disclosure("Differential flame graph", stacks.flameGraph, isOpen: opensGraph)
        }
        let whole = kind.isFloor ? "its rate, which for the candidate is the least that it can be" : "the measured rate"
        let basis =
            kind.obstacleTitle.map { "\($0.sentenceCased)." }
            ?? "Rates are estimated: a cause's share of the diagnostics times \(whole)."
        return """
            <h3>\(text: kind.group.kind.plural.sentenceCased) \
            <small>\(text: facts + kind.group.source.suffix)</small></h3>
            \(Markup.note(basis))<div class="causes changes">\
            \(CauseRow.list(rows, lead: "Change", columns: names + ["Interval"]))\
            \(Markup.rest(of: kind.causes.count, after: rows.count))\(graph)</div>

            """
    }

    private func columns(_ entry: CauseComparison) -> [(title: String, value: String)] {
        let rates: [String]? = kind.measure.flatMap { measure in
            entry.rates.map { [measure.amount($0.base), (kind.isFloor ? "≥ " : "") + measure.amount($0.candidate)] }
        }
        let sizes: [String] = rates ?? entry.shares.both.map { $0.map(Format.percent) ?? "unknown" }
        return Array(zip(names, sizes)) + [("Interval", entry.ratio?.intervalTitle ?? "none")]
    }
}
