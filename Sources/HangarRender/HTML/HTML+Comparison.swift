import HangarAnalysis
import HangarModel

extension HTML {
    /// `fold` is the one from whose summary the comparison was made.
    package static func comparison(
        _ comparison: Comparison, fold: Fold, inputs: Inputs, budgets: [Budget.Result] = []
    ) -> String {
        let owner: Release = Release(app: comparison.app, isSimulated: comparison.isSimulated)
        let groups: [GroupSummary] = fold.summary.groups
        let tables: [Markup] = changeTables(comparison, groups: groups, fold: fold)
        let releases: [ReleaseSummary] = (comparison.base.summaries + comparison.candidate.summaries)
            .filter { $0.hasMetrics }
        let causes: Markup = tables.isEmpty ? .paragraph("Neither release has diagnostics.") : "\(tables)"
        let charts: Markup = "\(Markup.note("Each build on its own mix of devices."))\(Markup.charts(releases))"
        let parts: [(title: String, body: Markup)] =
            [("Metrics", RatioTable(comparison: comparison).markup), ("Causes", causes)]
            + (releases.isEmpty ? [] : [("Percentiles", charts)])
        let sections: [HTMLDocument.Section] = parts.map {
            HTMLDocument.Section(id: $0.lowercased(), title: $0, body: $1, isSimulated: comparison.isSimulated)
        }
        let findings: Markup = Page { $0.findings(of: comparison, budgets: []) }.markup
        let method: [Page.Block] = Page { $0.about(comparison) }.blocks
        let omissions: HTMLDocument.Section = .omissions(
            inputs, groups: groups.filter { group in comparison.kinds.contains { $0.group == group.group } },
            missingSymbols: comparison.missingSymbols, remarks: method)
        let answer: Markup = """
            \(Markup.paragraph(comparison.grounds))\(findings)\
            \(Markup.simulatedNotice(owner))\(Markup.gaps(inputs))\(Markup.budgets(budgets))
            """
        return HTMLDocument(
            kind: "Comparison of \(owner.appTitle)", title: comparison.headline(), answer: answer,
            sections: sections + [omissions]
        ).text
    }

    private static func changeTables(_ comparison: Comparison, groups: [GroupSummary], fold: Fold) -> [Markup] {
        let limits: PageLimits = PageLimits(causeCounts: comparison.kinds.map(\.causes.count))
        let allStacks: [Group: GroupStacks] = fold.stacks(of: groups, limits: limits)
        var anchors: Anchors = Anchors()
        return comparison.kindsWithStormsFirst.enumerated().map { index, kind in
            var stacks: GroupStacks? = allStacks[kind.group]
            stacks?.difference = Difference(kind, in: comparison)
            let details: [CauseDetail] = fold.details(of: kind.causes.prefix(limits.detailedCauses).map(\.cause))
            return ChangeTable(kind: kind, comparison: comparison, details: details, stacks: stacks, limits: limits)
                .markup(anchors: &anchors, opensGraph: index == 0 || kind.causes.contains(where: \.isBlamed))
        }
    }
}
