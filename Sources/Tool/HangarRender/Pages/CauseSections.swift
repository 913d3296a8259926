import HangarAnalysis
import HangarAnswers
import HangarModel

/// Writes a document's lists of causes. A page stays small whatever went into it, so all its lists share one allowance.
struct CauseWriter {
    let graphs: Graphs
    let audience: Audience
    /// The causes of one group that get a row on a page.
    let listedCauses: Int
    private let framesInGraph: Int
    private var hasOpenedGraph: Bool = false
    /// The advice that the document has spelled out already.
    private var given: Set<String> = []
    /// Whether it keeps to a screen or two, by listing few causes and little about each.
    var isShort: Bool = false

    init(graphs: Graphs, audience: Audience, groupCount: Int) {
        self.graphs = graphs
        self.audience = audience
        let groups = max(groupCount, 1)
        listedCauses = min(max(1500 / groups, 10), 500)
        framesInGraph = min(max(24_000 / graphs.details.values.reduce(groups) { $0 + $1.count }, 150), 4000)
    }

    func stacks(of group: Group) -> GroupStacks? {
        graphs.stacks[group].map { GroupStacks(table: $0, frameLimit: framesInGraph) }
    }

    /// For the first few causes of a group on a page.
    func panel(of cause: Cause, stacks: GroupStacks?) -> Page? {
        let detail = graphs.details[cause.group]?.first { $0.cause.label == cause.label }
        return detail.map { detail in Page { $0.panel(of: detail, stacks: stacks, slicing: nil, for: audience) } }
    }

    /// The first on a page is open.
    mutating func writeGraph(_ stacks: GroupStacks?, title: String, isOpen: Bool = false, to page: inout Page) {
        guard let stacks else { return }
        page.add(
            .disclosure(
                title, Page { $0.add(.figure(.flameGraph(stacks, cause: nil))) }, isOpen: isOpen || !hasOpenedGraph))
        hasOpenedGraph = true
    }

    /// A group's ranked causes. Each piece of advice is spelled out once.
    mutating func write(_ summary: GroupSummary, namesApp: Bool, to page: inout Page) {
        let kind = summary.group.kind
        let isWeighed = summary.weight > 0
        let size = isWeighed ? "\(Format.amount(summary.weight, summary.group.unit)) in all" : "of unknown size"
        let owner = namesApp ? " of \(summary.group.owner.appTitle)" : ""
        page.heading(
            "\(kind.plural.sentenceCased)\(owner)\(summary.group.sourceNote)",
            facts: summary.group.reports(summary.events) + (summary.group.hasAmounts ? ", \(size)" : ""))

        let stacks = stacks(of: summary.group)
        let limit = audience.limit(brief: kind == .hang ? 10 : 5, page: listedCauses)
        let shown = isShort ? summary.leaders(limit: kind == .hang ? 3 : 2) : Array(summary.causes.prefix(limit))
        let recent = shown.first.map { $0.recent.count > 1 ? $0.recent.map(\.release) : [] } ?? []
        let weighed = Set(summary.releases.filter { $0.weight > 0 }.map(\.release))
        var list = CauseList(columns: recent.map { "In \($0.name)" } + [summary.group.reportsTitle])
        list.rows = shown.map { cause in
            let shares = cause.recent.suffix(recent.count).map {
                weighed.contains($0.release) ? Format.percent($0.share) : "unknown"
            }
            let counts: [String?] = [
                summary.group.reports(cause.events), cause.installsTitle, cause.presence(in: summary), cause.state.tag,
                "id \(cause.id)",
            ]
            let figures = counts.compactMap(\.self).joined(separator: ", ")
            let facts: [String?] =
                isShort
                ? [[cause.line?.shortPlace, figures].compactMap(\.self).joined(separator: ", ")]
                : [Format.place(cause.line?.file, cause.line?.line), figures]
            return CauseList.Row(
                cause: cause, lead: .share(isWeighed ? cause.share : nil),
                figures: shares + [Format.count(cause.events)], facts: facts.compactMap(\.self),
                findings: isShort ? cause.shortFindings : cause.findings,
                advice: cause.diagnosis.fixes(besides: &given),
                panel: panel(of: cause, stacks: stacks))
        }
        let listed = Set(shown.map(\.id))
        let rest = summary.causes.filter { !listed.contains($0.id) }
        if !rest.isEmpty {
            let share = rest.reduce(0) { $0 + $1.share }
            list.remainders.append(
                (
                    isWeighed ? share : nil,
                    Page.Entry(lead: Format.percent(share), title: Format.count(rest.count, "smaller cause"))
                ))
        }
        list.remainders += summary.unattributedEntry(advisingBesides: &given).map {
            (isWeighed ? summary.unattributed : nil, $0)
        }
        page.add(.causes(list))
        writeGraph(stacks, title: "Flame graph of all \(kind.plural)", to: &page)
    }
}

extension CauseWriter {
    /// The kinds that a short report gives one cause each.
    func writeLeaders(of groups: [GroupSummary], to page: inout Page) {
        guard !groups.isEmpty else { return }
        page.heading("Other reports, each kind with its top cause")
        page.entries(
            groups.map { group in
                let kind = group.group.counted(group.events) + group.group.sourceNote
                guard let top = group.leadingCause else {
                    return Page.Entry(
                        lead: Format.percent(group.unattributed), title: "System code or no stack",
                        details: ["of \(kind)"])
                }
                let facts = ["of \(kind)", top.line?.shortPlace, "id \(top.id)"].compactMap(\.self).joined(
                    separator: ", ")
                return Page.Entry(
                    lead: group.weight > 0 ? Format.percent(top.share) : "?", title: top.title, details: [facts],
                    isStressed: true)
            })
    }
}

extension GroupSummary {
    /// The top causes, and among them the newest release's own, however far down older releases' have pushed it.
    fileprivate func leaders(limit: Int) -> [Cause] {
        let newest = causes.indices.max { causes[$0].recent.last?.share ?? 0 < causes[$1].recent.last?.share ?? 0 }
        guard let newest, newest >= limit else { return Array(causes.prefix(limit)) }
        return causes.prefix(limit - 1) + [causes[newest]]
    }

    /// The share that no cause has, as one entry or none.
    var unattributedEntry: [Page.Entry] {
        guard unattributed > 0 else { return [] }
        let parts = unattributedParts.map { "\($0.item) (\(Format.percent($0.share)))" }
        return [
            Page.Entry(
                lead: Format.percent(unattributed), title: "System code or no stack",
                details: [Format.list(parts, limit: 4)])
        ]
    }

    /// With what those stacks show, where they are a good part of the group.
    func unattributedEntry(advisingBesides given: inout Set<String>) -> [Page.Entry] {
        guard var entry = unattributedEntry.first, unattributed >= 0.2 else { return unattributedEntry }
        entry.details +=
            unattributedDiagnosis.findings(from: group.source)
            + unattributedDiagnosis.fixes(besides: &given).map(Page.fix)
        return [entry]
    }
}

extension SourceLine {
    var shortPlace: String? { Format.place(file.map(Format.fileName), line) }
}

extension Cause {
    var title: String {
        let namesBinary =
            label.role == .systemCrash || label.unnamedIn != nil || label.title.hasPrefix(label.binary + "+")
        return namesBinary ? label.title : "\(label.title) in \(label.binary)"
    }

    /// Such as ` at Cart.swift:12`, to follow its name. Empty where its line is unknown.
    var placeNote: String { line?.shortPlace.map { " at \($0)" } ?? "" }

    /// Reports that came with no id may be from other installs.
    var installsTitle: String? {
        installs.map { (eventsWithoutInstall > 0 ? "at least " : "") + Format.count($0, "install") }
    }

    /// Which releases it was seen in, where that says something.
    fileprivate func presence(in summary: GroupSummary) -> String? {
        let seen = releases.filter { $0.events > 0 }.map(\.release.name)
        guard seen.count < summary.releases.count else { return nil }
        // An address belongs to one build, so it cannot show that other releases lack the function.
        if label.unnamedIn != nil { return "in \(Format.list(seen.reversed(), limit: 2))" }
        return isConfined ? "only in \(Format.list(seen.reversed(), limit: 2))" : nil
    }
}
