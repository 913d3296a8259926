import HangarAnalysis
import HangarModel

extension Page {
    /// A group's ranked causes. Each piece of advice is spelled out once.
    mutating func causes(_ summary: GroupSummary, namesApp: Bool, showsAll: Bool) {
        let kind: Kind = summary.group.kind
        let amount: String =
            summary.weight > 0 ? "\(Format.amount(summary.weight, kind.unit)) in all" : "of unknown size"
        let size: String = kind.unit == .events ? "" : ", \(amount)"
        let owner: String = namesApp ? " of \(summary.group.owner.appTitle)" : ""
        heading(
            "\(kind.plural.sentenceCased)\(owner)\(summary.group.sourceNote): \(Format.count(summary.events, "report"))\(size)"
        )
        let shown: ArraySlice<Cause> = summary.causes.prefix(showsAll ? .max : kind == .hang ? 10 : 5)
        var given: Set<String> = []
        var rows: [Entry] = shown.map { cause in
            let facts: [String?] = [
                Format.count(cause.events, "report"), cause.presence(in: summary), "id \(cause.id)",
            ]
            let details: [String?] = [
                Format.place(cause.line?.file, cause.line?.line), facts.compactMap(\.self).joined(separator: ", "),
            ]

            return Entry(
                lead: summary.weight > 0 ? Format.percent(cause.share) : "?", title: cause.title,
                details: details.compactMap(\.self) + cause.findings + cause.diagnosis.fixes(besides: &given),
                isStressed: true)
        }
        let rest: ArraySlice<Cause> = summary.causes.dropFirst(shown.count)
        if !rest.isEmpty {
            rows.append(
                Entry(
                    lead: Format.percent(rest.reduce(0) { $0 + $1.share }),
                    title: Format.count(rest.count, "smaller cause")))
        }
        entries(rows + summary.unattributedEntry(advisingBesides: &given))
    }

}

extension GroupSummary {
    var unattributedEntry: [Page.Entry] {
        guard unattributed > 0 else { return [] }
        let parts: [String] = unattributedParts.map { "\($0.item) (\(Format.percent($0.share)))" }
        return [
            Page.Entry(
                lead: Format.percent(unattributed), title: "No function of the app's to blame",
                details: [Format.list(parts, limit: 4)])
        ]
    }

    /// With what those stacks show, where they are a good part of the group.
    func unattributedEntry(advisingBesides given: inout Set<String>) -> [Page.Entry] {
        guard var entry = unattributedEntry.first, unattributed >= 0.2 else { return unattributedEntry }
        entry.details +=
            unattributedDiagnosis.findings(from: group.source) + unattributedDiagnosis.fixes(besides: &given)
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

    /// Which releases it was seen in, where that says something.
    fileprivate func presence(in summary: GroupSummary) -> String? {
        let seen = releases.filter { $0.events > 0 }.map(\.release.name)
        guard seen.count < summary.releases.count else { return nil }
        // An address belongs to one build, so it cannot show that other releases lack the function.
        if label.unnamedIn != nil { return "in \(Format.list(seen.reversed(), limit: 2))" }
        return isConfined ? "only in \(Format.list(seen.reversed(), limit: 2))" : nil
    }
}
