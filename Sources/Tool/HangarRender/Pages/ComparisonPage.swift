import HangarAnalysis
import HangarAnswers
import HangarModel

extension ComparisonAnswer: Presentable {
    /// The verdict and its grounds first, then budgets, metrics and causes.
    package func document(for audience: Audience) -> Document {
        let owner = Release(app: comparison.app, isSimulated: comparison.isSimulated)
        var document = Document(
            kind: "Comparison of \(owner.appTitle)", title: comparison.headline(), isTitleAnswer: true)
        document.lead.paragraph(comparison.grounds)
        document.lead.findings(of: comparison, budgets: audience.extent == .page ? [] : budgets)
        if owner.isSimulated { document.lead.add(.caution(Page.simulatedNote)) }
        document.lead.gaps(in: inputs)
        document.lead.budgets(budgets)

        var writer = CauseWriter(graphs: graphs, audience: audience, groupCount: comparison.kinds.count)
        let releases = (comparison.base.summaries + comparison.candidate.summaries).filter(\.hasMetrics)
        document.sections = [
            Document.Section("Metrics", isSimulated: owner.isSimulated) { $0.add(.ratios(comparison)) },
            Document.Section("Causes", isSimulated: owner.isSimulated) { page in
                for kind in comparison.kindsWithStormsFirst { writer.write(kind, of: comparison, to: &page) }
                if comparison.kinds.isEmpty {
                    page.paragraph("Neither release has diagnostics, so no cause can be named.")
                }
            },
            Document.Section("Percentiles", isSimulated: owner.isSimulated) { page in
                guard !releases.isEmpty, audience.extent == .page else { return }
                page.note("Each build on its own mix of devices.")
                page.add(.figure(.charts(releases)))
            },
            .published(published, for: audience),
            .leftOut { page in
                page.missingSymbols(comparison.missingSymbols, for: audience)
                page.heading("About this comparison")
                page.about(comparison)
                page.inputs(inputs, for: audience)
                page.method(for: audience)
                if audience.extent == .brief, !comparison.kinds.isEmpty { page.paragraph("--all shows every cause.") }
            },
        ]
        return document
    }
}

extension CauseWriter {
    /// One kind's causes in both releases, the changed ones first, and its differential flame graph.
    fileprivate mutating func write(_ kind: KindComparison, of comparison: Comparison, to page: inout Page) {
        let counts =
            "\(kind.group.reports(kind.events.base)) in the base, \(Format.count(kind.events.candidate)) in the candidate"
        page.heading(kind.group.kind.plural.sentenceCased + kind.group.sourceNote, facts: counts)
        if let obstacle = kind.obstacleTitle {
            page.note("\(obstacle.sentenceCased).")
        } else if audience.extent == .page {
            let whole =
                kind.isFloor ? "its rate, which for the candidate is the least that it can be" : "the measured rate"
            page.note("Rates are estimated: a cause's share of the diagnostics times \(whole).")
        }

        var stacks = stacks(of: kind.group)
        stacks?.difference = Difference(kind, in: comparison)
        let changed = kind.causes.filter { $0.change != nil && $0.change != .same }
        let unjudged = kind.causes.filter { $0.change == nil }
        let isBrief = audience.extent == .brief
        let shown =
            isBrief
            ? changed.prefix(10) + unjudged.prefix(kind.obstacle == nil ? 0 : 3)
            : kind.causes.prefix(audience.limit(brief: 0, page: listedCauses))
        var given: Set<String> = []
        let rows = shown.map { row(for: $0, in: kind, stacks: stacks, advisingBesides: &given) }
        page.add(
            .causes(CauseList(columns: [comparison.base.name, comparison.candidate.name, "Interval"], rows: rows)))

        let same = isBrief ? kind.causes.count { $0.change == .same } : 0
        let hidden = kind.causes.count - shown.count - same
        if same > 0 {
            page.paragraph("No change was shown in \(Format.count(same, shown.isEmpty ? "cause" : "other cause")).")
        }
        if hidden > 0 { page.note("Not shown: \(Format.count(hidden, "smaller cause")).") }
        if kind.causes.isEmpty { page.paragraph("These reports name no function of the app's.") }
        let title =
            stacks?.difference == nil ? "Flame graph of all \(kind.group.kind.plural)" : "Differential flame graph"
        writeGraph(stacks, title: title, isOpen: kind.causes.contains(where: \.isBlamed), to: &page)
    }

    private func row(
        for entry: CauseComparison, in kind: KindComparison, stacks: GroupStacks?,
        advisingBesides given: inout Set<String>
    ) -> CauseList.Row {
        let cause = entry.cause
        let shares = entry.shares.map { $0.map(Format.percent) ?? "unknown" }
        let interval = entry.ratio.map { " (\($0.intervalTitle))" } ?? ""
        let reports = "reports from \(Format.count(entry.events.base)) to \(Format.count(entry.events.candidate))"
        let facts = [
            Format.place(cause.line?.file, cause.line?.line),
            entry.ratesTitle.map { "Estimated rate \($0)\(interval)" },
            "Share from \(shares.base) to \(shares.candidate), \(reports), id \(cause.id)",
        ]
        let rates = kind.measure.flatMap { measure in
            entry.rates.map { [measure.amount($0.base), (kind.isFloor ? "≥ " : "") + measure.amount($0.candidate)] }
        }
        return CauseList.Row(
            cause: cause, lead: .change(entry.change),
            figures: (rates ?? shares.both) + [entry.ratio?.intervalTitle ?? "none"], facts: facts.compactMap(\.self),
            findings: entry.isBlamed ? cause.findings : [],
            advice: entry.isBlamed ? cause.diagnosis.fixes(besides: &given) : [],
            panel: panel(of: cause, stacks: stacks), isStressed: entry.isBlamed)
    }
}

extension Page {
    /// What stands with the verdict: the causes to blame, broken budgets, and reasons for doubt.
    mutating func findings(of comparison: Comparison, budgets: [Budget.Result]) {
        let blamed = comparison.causes.filter(\.isBlamed)
        list(
            blamed.prefix(3).map { $0.sentence() } + comparison.otherChanges
                + budgets.filter { $0.outcome == .broken }.prefix(3).map { $0.sentence() })
        for warning in [comparison.coverageWarning].compactMap(\.self) + comparison.warnings() { paragraph(warning) }
        if comparison.kinds.contains(where: { $0.obstacle == .missingSymbols }) {
            paragraph("Some causes cannot be compared yet: see \"Missing symbols\" below.")
        }
    }

    mutating func metricTable(_ metrics: [MetricComparison]) {
        table(
            ["Metric", "Base", "Candidate", "Change", "Interval", "Verdict"],
            metrics.map { metric in
                let figures = metric.rates?.map { $0 } ?? metric.unadjusted
                return [Self.rowTitle(metric.measure)] + figures.both.map { $0.map(metric.measure.amount) ?? "?" } + [
                    metric.ratio?.title ?? "", metric.ratio?.intervalTitle ?? "", metric.verdict.rawValue,
                ]
            })
    }

    private static func rowTitle(_ measure: CohortTotals.Measure) -> String {
        guard case .exit(let visibility, let reason) = measure else { return measure.title.sentenceCased }
        return "\(reason.title.sentenceCased) (\(visibility == .foreground ? "fg" : "bg"))"
    }

    mutating func metricTables(of comparison: Comparison) {
        heading("Metrics")
        metricTable(comparison.metrics)
        if comparison.metrics.contains(where: { $0.measure.metric == nil }) {
            paragraph("Exits in the foreground (fg) and background (bg) are per foreground hour.")
        }
        let open = comparison.metrics.filter { $0.doubt != nil }
        guard !open.isEmpty else { return }
        paragraph("What is inconclusive, and what it needs if its ratio holds:")
        var reasons: [String] = []
        for reason in open.compactMap(\.doubtTitle) where !reasons.contains(reason) { reasons.append(reason) }
        list(
            reasons.map { reason in
                let titles = open.filter { $0.doubtTitle == reason }.map { Self.rowTitle($0.measure) }
                return "\(titles.joined(separator: ", ")): \(reason)."
            })
    }

    mutating func about(_ comparison: Comparison) {
        list(
            zip(["Base", "Candidate"], [comparison.base, comparison.candidate]).map { role, side in
                var text = "\(role): \(side.releases[0].appTitle) \(Format.list(side.releases.map(\.name))), "
                text += "\(Format.count(side.payloads, "metric payload"))"
                text += side.days > 0 ? " from \(Format.count(side.days, "day"))." : "."
                if side.undatedPayloads > 0 {
                    text += " \(Format.count(side.undatedPayloads)) with no date widen the intervals."
                }
                if side.payloadsSpanningVersions > 0 {
                    text += " Left out \(Format.count(side.payloadsSpanningVersions)) more for spanning two versions."
                }
                return text
            })
        var sentences = comparison.designSentences + ["Figures are means on one mix of device models and OS versions."]
        if let coverage = comparison.coverage {
            let leftOut = coverage.leftOut.map { Format.percent($0 ?? 0) }
            if leftOut.both != ["0%", "0%"] {
                sentences.append(
                    "That leaves out \(leftOut.base) of the base's use and \(leftOut.candidate) of the candidate's, "
                        + "which have no match on the other side.")
            }
            if coverage.pooled > 0 {
                sentences.append(
                    "In \(Format.percent(coverage.pooled)) of the mix, minor OS versions had to be pooled.")
            }
        }
        let sources = Source.allCases.filter { source in comparison.metrics.contains { $0.source == source } }
        if !sources.isEmpty { sentences.append("They come from \(Format.list(sources.map(\.rawValue))) payloads.") }
        sentences.append(
            "The intervals hold together with \(Format.percent(Comparison.confidence)) confidence, and allow for "
                + "devices that report daily and for a look every day. The tolerance is \(comparison.toleranceTitle). A cause's rate is its share "
                + "of the diagnostics times the measured rate.")
        paragraph(sentences.joined(separator: " "))
    }
}
