import HangarAnalysis
import HangarModel

/// The pages of `--format html`. Each is one file that loads nothing, and the same input gives the same bytes.
package enum HTML {
    package static func report(_ fold: Fold, inputs: Inputs, budgets: [Budget.Result] = []) -> String {
        let summary: Summary = fold.summary
        let victims = summary.jetsamVictims
        let killed = summary.groups(ofVictims: victims)
        let allOwners = Set(summary.releases.map(\.release.owner)).subtracting(victims).sorted()
        let owners: [Release] = Array(allOwners.prefix(PageLimits.apps))
        let groups: [GroupSummary] = summary.groups.filter { owners.contains($0.group.owner) }
        let apps: [AppSections] = apps(owners, groups: groups, summary: summary, fold: fold)
        let isAlone: Bool = apps.count == 1 && !owners[0].isSimulated
        var sections = isAlone ? apps[0].sections : apps.enumerated().map { $1.section(id: "app-\($0 + 1)") }
        if !killed.isEmpty {
            let list = Page { $0.victims(killed, showsAll: true) }.markup
            sections.append(
                HTMLDocument.Section(id: "jetsam", title: "Kills", body: "<div class=\"prose\">\(list)</div>"))
        }

        let others: Int = allOwners.count - owners.count
        let remarks: [String] = others > 0 ? ["\(Format.count(others, "more app")) not shown: choose with --app."] : []
        let hasOnlyVictims = owners.isEmpty && !killed.isEmpty
        let lead = hasOnlyVictims ? [killed.victimsAnswer] : summary.answer(for: owners, inputs: inputs)
        let answer = (lead + remarks).map(Markup.paragraph)
        return HTMLDocument(
            kind: "Report", title: hasOnlyVictims ? "Jetsam" : title(of: allOwners),
            answer: "\(answer)\(Markup.gaps(inputs))\(Markup.budgets(budgets))",
            sections: sections + [
                .omissions(
                    inputs, groups: groups, missingSymbols: summary.missingSymbols,
                    remarks: remarks.map(Page.Block.paragraph))
            ]
        ).text
    }

    private static func title(of owners: [Release]) -> String {
        let real = owners.filter { !$0.isSimulated }
        let named = real.isEmpty ? owners : real
        let count = Set(named.map(\.app)).count
        return count == 1 ? named[0].appTitle : Format.count(count, "app")
    }

    private static func apps(_ owners: [Release], groups: [GroupSummary], summary: Summary, fold: Fold) -> [AppSections]
    {
        let limits: PageLimits = PageLimits(causeCounts: groups.map(\.causes.count))
        let stacks: [Group: GroupStacks] = fold.stacks(of: summary.groups, limits: limits)
        var anchors: Anchors = Anchors()
        return owners.map { owner in
            let tables: [Markup] = groups.filter { $0.group.owner == owner }.enumerated().map { index, group in
                let details: [CauseDetail] = fold.details(of: Array(group.causes.prefix(limits.detailedCauses)))
                return CauseTable(summary: group, details: details, stacks: stacks[group.group], limits: limits)
                    .markup(anchors: &anchors, opensGraph: index == 0 && owner == owners[0])
            }
            return AppSections(
                owner: owner, releases: summary.releases.filter { $0.release.owner == owner && $0.hasMetrics },
                causes: tables)
        }
    }
}
