import HangarAnalysis
import HangarModel

extension Page {
    /// The answer first, then for each app its rates, its causes and its releases. `showsAll` lifts every cut.
    package static func report(_ summary: Summary, inputs: Inputs, budgets: [Budget.Result] = [], showsAll: Bool)
        -> Page
    {
        var page: Page = Page()
        let victims: Set<Release> = summary.jetsamVictims
        let owners: [Release] = Set(summary.releases.map(\.release.owner)).subtracting(victims).sorted()
        let killed = summary.groups(ofVictims: victims)
        for text in owners.isEmpty && !killed.isEmpty
            ? [killed.victimsAnswer] : summary.answer(for: owners, inputs: inputs)
        {
            page.paragraph(text)
        }
        page.budgets(budgets)
        for owner in owners {
            let releases: [ReleaseSummary] = summary.releases.filter { $0.release.owner == owner && $0.hasMetrics }
            if owner.isSimulated { page.simulatedNotice(owner) }
            if releases.count > 1 { page.heading("Releases of \(owner.appTitle)") }
            page.overview(releases, showsAll: showsAll)
            for group in summary.groups where group.group.owner == owner {
                page.causes(group, namesApp: owners.count > 1 || !owner.isFleet, showsAll: showsAll)
            }
            for release in releases.suffix(showsAll ? .max : 2).reversed() {
                page.heading(release.heading)
                page.metrics(release, showsAll: showsAll)
            }
        }
        page.victims(killed, showsAll: showsAll)
        page.missingSymbols(summary.missingSymbols, showsAll: showsAll)
        page.heading("About this report")
        page.inputs(inputs)
        if !summary.groups.isEmpty {
            let rates: [String] =
                summary.releases.contains { $0.hasMetrics } ? ["Rates are measured, by metric payloads."] : []
            let next: String = "For more on a cause, run hangar cause with its id and the same arguments."
            page.paragraph((rates + summary.groups.provenance + [next]).joined(separator: " "))
        }
        if !showsAll { page.paragraph("--all shows every release, metric and cause.") }
        return page
    }

    static let simulatedNote: String =
        "These are Xcode's test payloads. Their figures and stacks are made up, and are kept apart from real ones."

    mutating func simulatedNotice(_ owner: Release) {
        heading("Simulated data: \(owner.app ?? "no bundle id")")
        paragraph(Self.simulatedNote)
    }

    mutating func missingSymbols(_ wanted: [Summary.MissingSymbols], showsAll: Bool) {
        guard !wanted.isEmpty else { return }
        heading("Missing symbols")
        let place: String = Site.current == nil ? "--symbols, or to hangar symbols add" : "PUT /v1/symbols"
        paragraph("Pass the dSYMs or unstripped binaries with these ids to \(place). The first would name the most.")
        let shown: ArraySlice<Summary.MissingSymbols> = wanted.prefix(showsAll ? .max : 10)
        entries(
            shown.enumerated().map { index, entry in
                var details: [String] = [
                    "On the stack in \(Format.count(entry.events, "report")) from \(Format.list(entry.releases.map { $0.name + $0.channel.note }, limit: 3))."
                ]
                if !entry.otherBuilds.isEmpty {
                    let builds: String = Format.list(entry.otherBuilds.map(\.description), limit: 2)
                    details.append("The symbols given for \(entry.binary) are of another build: \(builds).")
                }
                return Entry(lead: "\(index + 1).", title: "\(entry.id) \(entry.binary)", details: details)
            })
        if wanted.count > shown.count { paragraph("And \(Format.count(wanted.count - shown.count)) more.") }
    }

    mutating func inputs(_ inputs: Inputs) { paragraph(inputs.account) }
}

extension Inputs {
    /// The rejected files themselves go to standard error.
    var account: String {
        var parts: [String] = ["Read \(Format.count(read, "payload"))"]
        if duplicates > 0 { parts.append("dropped \(Format.count(duplicates, "duplicate"))") }
        if !rejected.isEmpty { parts.append("rejected \(Format.count(rejected.count, "input"))") }
        if !skipped.isEmpty { parts.append("skipped \(Format.count(skipped.count, "other file"))") }
        var text: String = Format.list(parts) + "."
        if filtered > 0 {
            text += " The filters left out \(Format.count(filtered)) of the metric payloads and diagnostics"
            text += undated > 0 ? ", \(Format.count(undated)) of them for having no date." : "."
        }
        return text
    }
}
