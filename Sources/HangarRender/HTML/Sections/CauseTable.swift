import HangarAnalysis
import HangarModel

/// One group's ranked causes, and the flame graph of all its stacks.
struct CauseTable {
    let summary: GroupSummary
    /// For the first few causes.
    let details: [CauseDetail]
    let stacks: GroupStacks?
    let limits: PageLimits

    func markup(anchors: inout Anchors, opensGraph: Bool) -> Markup {
        let kind: Kind = summary.group.kind
        let size: String =
            summary.weight > 0 ? ", \(Format.amount(summary.weight, kind.unit)) in all" : ", of unknown size"
        let facts: String =
            Format.count(summary.events, "report") + (kind.unit == .events ? "" : size) + summary.group.source.suffix
        let rows: [Markup] = summary.causes.prefix(limits.listedCauses).enumerated().map { index, cause in
            CauseRow(cause: cause, detail: details.dropFirst(index).first, stacks: stacks).markup(
                anchor: anchors.next(for: cause.id, kind: kind), lead: lead(cause.share), columns: columns(cause))
        }
        let titles: [String] = summary.causes.first.map { columns($0).map(\.title) } ?? []
        let graph: Markup? = stacks.map {
            .disclosure("Flame graph of all \(kind.plural)", $0.flameGraph, isOpen: opensGraph)
        }
        return """
            <h3>\(text: kind.plural.sentenceCased + summary.group.sourceNote) <small>\(text: facts)</small></h3>
            <div class="causes">\(CauseRow.list(rows, lead: "Share", columns: titles))\
            \(remainders(after: rows.count))\(graph)</div>

            """
    }

    /// Its shares in the newest two releases, where there are two, and its reports.
    private func columns(_ cause: Cause) -> [(title: String, value: String)] {
        let shares: [(title: String, value: String)] = cause.recent.map { own in
            let isWeighed = summary.releases.last { $0.release == own.release }?.weight ?? 0 > 0
            return ("In \(own.release.name)", isWeighed ? Format.percent(own.share) : "unknown")
        }
        return (shares.count > 1 ? shares : []) + [("Reports", Format.count(cause.events))]
    }

    /// The rows that bring the shares up to the whole.
    private func remainders(after shown: Int) -> [Markup] {
        let rest: ArraySlice<Cause> = summary.causes.dropFirst(shown)
        let smaller = Page.Entry(
            lead: "", title: Format.count(rest.count, "smaller cause"), details: ["--format json lists them all."])
        var given: Set<String> = []
        let rows =
            (rest.isEmpty ? [] : [(rest.reduce(0) { $0 + $1.share }, smaller)])
            + summary.unattributedEntry(advisingBesides: &given).map { (summary.unattributed, $0) }
        return rows.map { share, entry in
            let details: [Markup] = entry.details.map { "<small>\(text: $0)</small>" }
            return """
                <div class="row rest"><span class="lead">\(lead(share))</span><span class="name">\(text: entry.title)\
                \(details)</span></div>
                """
        }
    }

    private func lead(_ share: Double) -> Markup {
        summary.weight > 0 ? "<b>\(text: Format.percent(share))</b>\(Markup.bar(share))" : "<b>?</b>"
    }
}

extension Source {
    /// Tells apart two groups of one kind. MetricKit, the usual source, goes without saying.
    var suffix: String { self == .metrickit ? "" : ", source: \(rawValue)" }
}
