import HangarAnalysis
import HangarAnswers
import HangarModel

extension ReportAnswer: Presentable {
    /// A page has sections for this many apps, and charts of this many releases.
    static let appsOnPage: Int = 24
    private static let releasesOnPage: Int = 60

    /// The answer first, then for each app its rates, its causes and its releases.
    package func document(for audience: Audience) -> Document {
        let victims = summary.jetsamVictims
        let killed = summary.groups(ofVictims: victims)
        let allOwners = Set(summary.releases.map(\.release.owner)).subtracting(victims).sorted()
        let owners = Array(allOwners.prefix(audience.limit(brief: .max, page: Self.appsOnPage)))
        let groups = summary.groups.filter { owners.contains($0.group.owner) }
        let hasOnlyVictims = owners.isEmpty && !killed.isEmpty

        let titled = allOwners.isEmpty ? published.map { Release(app: $0.app) } : allOwners
        var document = Document(kind: "Report", title: hasOnlyVictims ? "Jetsam" : Self.title(of: titled))
        if !owners.isEmpty || published.isEmpty {
            for text in hasOnlyVictims ? [killed.victimsAnswer] : summary.answer(for: owners, inputs: inputs) {
                document.lead.paragraph(text)
            }
        }
        for figures in published { document.lead.paragraph(figures.headline) }
        if allOwners.count > owners.count {
            document.lead.paragraph(
                "\(Format.count(allOwners.count - owners.count, "more app")) not shown: choose one by its bundle id.")
        }
        document.lead.gaps(in: inputs)
        document.lead.budgets(budgets)

        var writer = CauseWriter(graphs: graphs, audience: audience, groupCount: groups.count)
        writer.isShort = isShort(for: audience)
        for (number, owner) in owners.enumerated() {
            let parts = sections(
                of: owner, namesApp: owners.count > 1 || !owner.isFleet, writer: &writer, audience: audience)
            guard owners.count > 1 || owner.isSimulated else {
                document.sections += parts
                continue
            }
            var section = Document.Section(owner.appTitle, id: "app-\(number + 1)", isSimulated: owner.isSimulated) {
                page in
                if owner.isSimulated { page.simulatedNotice(owner) }
            }
            section.parts = parts
            document.sections.append(section)
        }
        document.sections.append(.published(published, for: audience))
        document.sections.append(
            Document.Section("Kills", id: "jetsam") { $0.victims(killed, showsAll: audience.extent != .brief) })
        document.sections.append(about(groups, audience: audience))
        return document
    }

    /// Once there are releases to compare, a terminal gets their table, and only the causes that matter most.
    private func isShort(for audience: Audience) -> Bool {
        audience.extent == .brief
            && Dictionary(grouping: summary.releases.filter(\.hasMetrics), by: \.release.owner).contains {
                $1.count > 1
            }
    }

    private func sections(
        of owner: Release, namesApp: Bool, writer: inout CauseWriter, audience: Audience
    ) -> [Document.Section] {
        let all = summary.releases.filter { $0.release.owner == owner && $0.hasMetrics }
        let releases = Array(all.suffix(audience.limit(brief: .max, page: Self.releasesOnPage)))
        let isShort = writer.isShort && all.count > 1
        let metrics = Document.Section("Metrics") { page in
            if !releases.isEmpty { page.add(.figure(.charts(releases))) }
            if releases.count > 1, !isShort || namesApp { page.heading("Releases of \(owner.appTitle)") }
            page.overview(all, limit: audience.limit(brief: 4, page: Self.releasesOnPage))
            for warning in isShort ? all.last?.signpostWarnings ?? [] : [] { page.paragraph("Warning: \(warning)") }
        }
        let slices = Document.Section("Slices") { page in
            if let slicing {
                page.slices(
                    self.slices.filter { $0.figures.release == owner }, by: slicing, of: namesApp ? owner : nil,
                    for: audience)
            }
        }
        let causes = Document.Section("Causes") { page in
            let groups = summary.groups.filter { $0.group.owner == owner }
            let isListed: (GroupSummary) -> Bool = {
                !isShort || groups.count <= 2 || [.hang, .crash].contains($0.group.kind)
            }
            for group in groups where isListed(group) { writer.write(group, namesApp: namesApp, to: &page) }
            writer.writeLeaders(of: groups.filter { !isListed($0) }, to: &page)
        }
        let exits = Document.Section("Exits") { page in
            let representative = releases.representative
            if let newest = representative.last {
                page.add(.figure(.exits(newest: newest, previous: representative.dropLast().last)))
            }
        }
        let listsAllMetrics = audience.extent == .everything || audience.extent == .page && releases.count <= 10
        let tables = Document.Section("Releases") { page in
            // Slices take the place of the releases' own tables on a screen.
            let limit = audience.limit(brief: slicing == nil && !isShort ? 1 : 0, page: .max)
            for release in releases.suffix(limit).reversed() {
                page.add(.disclosure(release.heading, Page { $0.metrics(release, showsAll: listsAllMetrics) }))
            }
        }
        return [metrics, slices, causes, exits, tables]
    }

    private func about(_ groups: [GroupSummary], audience: Audience) -> Document.Section {
        .leftOut { page in
            page.missingSymbols(summary.missingSymbols, for: audience)
            guard !isShort(for: audience) else {
                if let sourcesSentence { page.paragraph(sourcesSentence) }
                page.paragraph(
                    "\(inputs.account) Rates are measured, and shares are of sampled diagnostics. "
                        + "hangar status judges changes, hangar cause ID tells more, and --all shows all.")
                return
            }
            page.heading("About this report")
            page.inputs(inputs, for: audience)
            var sentences = [sourcesSentence].compactMap(\.self) + groups.provenance
            if summary.releases.contains(where: \.hasMetrics) {
                let rounding =
                    precision == .rounded ? " With so many, percentiles are of values rounded to three digits." : ""
                if !groups.isEmpty || precision == .rounded {
                    sentences.insert("Rates are measured, by metric payloads.\(rounding)", at: 0)
                }
            }
            if !groups.isEmpty, audience.extent != .page {
                sentences.append("For more on a cause, run hangar cause with its id and the same arguments.")
            }
            if !sentences.isEmpty { page.paragraph(sentences.joined(separator: " ")) }
            page.method(for: audience)
            if audience.extent == .brief { page.paragraph("--all shows every release, metric and cause.") }
        }
    }

    private static func title(of owners: [Release]) -> String {
        let real = owners.filter { !$0.isSimulated }
        let named = real.isEmpty ? owners : real
        let count = Set(named.map(\.app)).count
        return count == 1 ? named[0].appTitle : Format.count(count, "app")
    }
}
