import HangarAnalysis
import HangarAnswers
import HangarModel

extension StatusAnswer: Presentable {
    /// A terminal's screen holds this many findings in full, and then this many more by their titles.
    private static let findingsInFull: Int = 3
    private static let findingsByTitle: Int = 4

    package func document(for audience: Audience) -> Document {
        let listed = listedFindings
        let worst = listed.first(where: \.isOpen)
        let quiet = wordsForNoFinding(hasClosedFindings: !listed.isEmpty)
        var document = Document(kind: "Status", title: worst?.title.sentenceCased ?? quiet.title)

        let subject = apps.count == 1 ? apps[0].rollout.owner.appTitle : Format.count(apps.count, "app")
        let date = asOf.map { " as of \(Format.date($0))" } ?? ""
        let remarks = apps.prefix(audience.limit(brief: 3, page: .max)).flatMap { self.remarks(on: $0) }
        guard !apps.isEmpty else {
            document.lead.paragraph(
                inputs.filtered > 0 ? "No report matches the filters." : "There are no real reports to judge.")
            for figures in published { document.lead.paragraph(figures.headline) }
            return document
        }
        if listed.isEmpty {
            document.lead.paragraph((["\(quiet.opening) \(subject)\(date)."] + remarks).joined(separator: " "))
        } else {
            document.lead.paragraph("\(subject)\(date): \(Self.tally(of: listed)).")
            write(listed, to: &document.lead, for: audience)
            if !remarks.isEmpty { document.lead.note(remarks.joined(separator: " ")) }
        }
        for figures in published.prefix(audience.limit(brief: 3, page: .max)) { document.lead.note(figures.headline) }
        if mutedFindings > 0, !listed.isEmpty {
            document.lead.note("Left out: \(Format.count(mutedFindings, "rise")) that ignored causes explain.")
        }
        if !awaitedFixes.isEmpty {
            let names = Format.list(awaitedFixes.map(\.function), limit: 2)
            document.lead.note(
                "Not confirmed yet: the fix of \(names).\(audience.isOnCollector ? "" : " See hangar marks.")")
        }
        if appsLeftOut > 0 {
            document.lead.note("Left out: \(Format.count(appsLeftOut, "smaller app")). Choose one by its bundle id.")
        }
        document.lead.gaps(in: inputs)
        guard audience.extent == .page else { return document }

        document.sections = apps.enumerated().map { number, app in
            Document.Section(apps.count == 1 ? "By day" : app.rollout.owner.appTitle, id: "days-\(number + 1)") {
                page in
                let charts = DayCharts(app.rollout, measures: DayCharts.measures(from: .headline), findings: findings)
                if let charts {
                    page.add(.figure(.days(charts)))
                } else {
                    page.paragraph("No metric payload has a date yet.")
                }
                page.add(
                    .links([
                        Page.Link(title: "All figures by day", view: .trend),
                        Page.Link(title: "All causes", view: .report),
                    ]))
            }
        }
        document.sections.append(.published(published, for: audience))
        document.sections.append(.leftOut { $0.inputs(inputs, for: audience) })
        return document
    }

    /// The title where no finding is open, and the start of the first sentence where there is none at all.
    private func wordsForNoFinding(hasClosedFindings: Bool) -> (title: String, opening: String) {
        let hasLooked = apps.contains { $0.hasLookedForIncidents || $0.comparison != nil && $0.comparison?.gap == nil }
        guard hasLooked else { return ("Too little to judge yet", "There is too little to judge in") }
        if apps.contains(where: { $0.comparison?.gap != nil || $0.rollout.endOfMetrics != nil }) {
            return ("No finding, but not all could be checked", "Not all could be checked in")
        }
        if mutedFindings > 0 { return ("Nothing needs attention", "Only ignored causes changed in") }
        return (hasClosedFindings ? "Nothing needs attention" : "Nothing changed", "Nothing changed in")
    }

    /// A new or returned cause that a regression names is told there.
    private var listedFindings: [Finding] {
        findings.filter { finding in
            guard case .sightings = finding.basis else { return true }
            return !findings.contains { other in
                other.shape == .regression && other.releases == finding.releases
                    && other.suspects.contains { CauseKey($0.cause) == CauseKey(finding.suspects[0].cause) }
            }
        }
    }

    private func write(_ listed: [Finding], to page: inout Page, for audience: Audience) {
        let inFull = audience.limit(brief: Self.findingsInFull, page: 50)
        let shown = listed.prefix(audience.limit(brief: Self.findingsInFull + Self.findingsByTitle, page: 50))
        var cards = shown.enumerated().map {
            FindingCard($1, namesApp: apps.count > 1, isBrief: $0 >= inFull, for: audience)
        }
        for index in cards.indices where audience.extent == .page {
            let finding = cards[index].finding
            guard let measure = finding.measure, finding.incident?.slice == nil,
                let app = apps.first(where: { $0.rollout.owner == finding.owner })
            else { continue }
            cards[index].chart = DayCharts(app.rollout, measures: [measure], findings: [finding])
        }
        page.add(.status(cards))
        if listed.count > inFull { page.note("hangar status --all shows all \(Format.count(listed.count)) in full.") }
    }

    private static func tally(of findings: [Finding]) -> String {
        var headings: [String] = []
        for finding in findings where !headings.contains(finding.heading) { headings.append(finding.heading) }
        let counts = headings.map { heading in
            Format.count(findings.count { $0.heading == heading }, heading.lowercased())
        }
        return Format.list(counts.map { $0.replacing(/fixs$/, with: "fixes") }, limit: 9)
    }

    /// What could not be looked at and, where nothing was found, what could have been.
    private func remarks(on app: AppStatus) -> [String] {
        if app.isSilent, let last = app.rollout.lastDay {
            return ["\(app.rollout.owner.appTitle) has sent nothing since \(Format.date(last)), and is not judged."]
        }
        let own = findings.filter { $0.owner == app.rollout.owner }
        var remarks = app.rollout.withdrawn.prefix(2).map { "\($0.name) is no longer in use, and is not judged." }
        if let end = app.rollout.endOfMetrics {
            remarks.insert("Its metric payloads stopped on \(Format.date(end)).", at: 0)
        }
        if app.rollout.series.contains(where: { $0.days.contains { $0.figures.source == .sentry } }) {
            remarks.append("With no MetricKit metrics, its use is the length of Sentry's sessions.")
        }
        if let newest = app.rollout.lastDay, newest < (asOf ?? newest) - 1 {
            remarks.append("The newest reports are from \(Format.date(newest)).")
        }
        if !own.contains(where: { $0.shape == .regression && $0.isInLatest }), mutedFindings == 0 {
            remarks +=
                app.comparison.map { Self.remarks(on: $0, of: app, beside: own) } ?? [
                    "There is no earlier release to compare with."
                ]
        }
        if own.isEmpty, !app.hasLookedForIncidents {
            remarks.append("Incidents show once there are four days of metric payloads.")
        }
        return apps.count > 1 && !remarks.isEmpty ? ["\(app.rollout.owner.appTitle):"] + remarks : remarks
    }

    private static func remarks(on comparison: Comparison, of app: AppStatus, beside findings: [Finding]) -> [String] {
        let release = comparison.candidate.name
        let unexplained = comparison.storms.first { storm in
            !storm.isWidespread && !findings.contains { $0.kind == storm.group.kind }
        }
        let loop = unexplained.map { storm in
            "\(release) has sent \(storm.group.kind.counted(storm.events.candidate)), but they may all be from a few devices."
        }
        if let gap = comparison.gap {
            return [loop ?? "\(release) could not be checked against \(comparison.base.name). \(gap.sentence)"]
        }
        let rises = app.detectable.map { "\(Format.change($0.ratio)) in the \($0.measure.title)" }
        let doubted = comparison.metrics.first { $0.doubt == .adoptersDiffer }.map {
            "Its \($0.measure.title) differs, but that may be who updated."
        }
        let seen =
            rises.isEmpty
            ? "\(release) has too little use to show a rise."
            : "In \(release), \(rises.joined(separator: " or ")) would have shown."
        return [loop, seen, doubted].compactMap(\.self)
    }
}
