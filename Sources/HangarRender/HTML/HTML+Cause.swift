import HangarAnalysis
import HangarModel

extension HTML {
    /// One function, in each group that it has a part in.
    package static func cause(_ details: [CauseDetail], fold: Fold, inputs: Inputs) -> String {
        let summary: Summary = fold.summary
        let real: [CauseDetail] = details.filter { !$0.cause.group.isSimulated }
        let shown: [CauseDetail] = Array((real + details.filter(\.cause.group.isSimulated)).prefix(PageLimits.apps))
        let stacks: [Group: GroupStacks] = fold.stacks(
            of: summary.groups, limits: PageLimits(causeCounts: shown.map { _ in 0 }))
        var anchors: Anchors = Anchors()
        let sections: [HTMLDocument.Section] = shown.map { detail in
            let group: Group = detail.cause.group
            let panel: CausePanel = CausePanel(detail, stacks: stacks[group])
            let facts: Markup = .note(detail.heading + group.source.suffix)
            return HTMLDocument.Section(
                id: anchors.next(for: detail.cause.id, kind: group.kind),
                title: group.kind.plural.sentenceCased + group.sourceNote
                    + (group.isSimulated ? " (simulated)" : group.owner.channel.note),
                body: "\(Markup.simulatedNotice(group.owner))\(facts)\(panel.markup)",
                isSimulated: group.isSimulated)
        }
        let others: Int = details.count - shown.count
        let omissions: HTMLDocument.Section = .omissions(
            inputs, groups: summary.groups.filter { group in shown.contains { $0.cause.group == group.group } },
            missingSymbols: summary.missingSymbols,
            remarks: others > 0
                ? [.paragraph("\(Format.count(others, "more section")) not shown: choose with --app.")] : [])
        return HTMLDocument(
            kind: "Cause", title: details.first?.cause.label.title ?? "No such cause",
            answer: "\(details.answer.map(Markup.paragraph))\(Markup.gaps(inputs))", sections: sections + [omissions]
        ).text
    }
}
