import HangarAnalysis
import HangarModel

extension Page {
    /// The verdict and its grounds first, then budgets, metrics and causes. `showsAll` lifts every cut.
    package static func comparison(_ comparison: Comparison, budgets: [Budget.Result], inputs: Inputs, showsAll: Bool)
        -> Page
    {
        var page: Page = Page()
        page.paragraph("\(comparison.headline()). \(comparison.grounds)")
        page.findings(of: comparison, budgets: budgets)
        page.budgets(budgets)
        page.metrics(of: comparison)
        for kind in comparison.kindsWithStormsFirst { page.causes(kind, showsAll: showsAll) }
        if comparison.kinds.isEmpty { page.paragraph("Neither release has diagnostics, so no cause can be named.") }
        page.missingSymbols(comparison.missingSymbols, showsAll: showsAll)
        page.heading("About this comparison")
        page.about(comparison)
        page.inputs(inputs)
        if !showsAll, !comparison.kinds.isEmpty { page.paragraph("--all shows every cause.") }
        return page
    }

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
                let figures: Pair<Double?> = metric.rates?.map { $0 } ?? metric.unadjusted
                return [Self.rowTitle(metric.measure)] + figures.both.map { $0.map(metric.measure.amount) ?? "?" } + [
                    metric.ratio?.title ?? "", metric.ratio?.intervalTitle ?? "", metric.verdict.rawValue,
                ]
            })
    }

    private static func rowTitle(_ measure: CohortTotals.Measure) -> String {
        guard case .exit(let visibility, let reason) = measure else { return measure.title.sentenceCased }
        return "\(reason.title.sentenceCased) (\(visibility == .foreground ? "fg" : "bg"))"
    }

    private mutating func metrics(of comparison: Comparison) {
        heading("Metrics")
        metricTable(comparison.metrics)
        if comparison.metrics.contains(where: { $0.measure.metric == nil }) {
            paragraph("Exits in the foreground (fg) and background (bg) are per foreground hour.")
        }
        let open: [MetricComparison] = comparison.metrics.filter { $0.doubt != nil }
        guard !open.isEmpty else { return }
        paragraph("What is inconclusive, and what it needs if its ratio holds:")
        var reasons: [String] = []
        for reason in open.compactMap(\.doubtTitle) where !reasons.contains(reason) { reasons.append(reason) }
        list(
            reasons.map { reason in
                let titles: [String] = open.filter { $0.doubtTitle == reason }.map { Self.rowTitle($0.measure) }
                return "\(titles.joined(separator: ", ")): \(reason)."
            })
    }

    private mutating func causes(_ kind: KindComparison, showsAll: Bool) {
        heading(
            "\(kind.group.kind.plural.sentenceCased): \(Format.count(kind.events.base, "report")) in the base, "
                + "\(Format.count(kind.events.candidate)) in the candidate")
        if let obstacle = kind.obstacleTitle { paragraph("\(obstacle.sentenceCased).") }
        let changed: [CauseComparison] = kind.causes.filter { $0.change != nil && $0.change != .same }
        let unjudged: [CauseComparison] = kind.causes.filter { $0.change == nil }
        let shown: [CauseComparison] =
            showsAll ? kind.causes : Array(changed.prefix(10) + unjudged.prefix(kind.obstacle == nil ? 0 : 3))
        var given: Set<String> = []
        entries(
            shown.map { entry in
                let cause: Cause = entry.cause
                let shares: Pair<String> = entry.shares.map { $0.map(Format.percent) ?? "?" }
                let interval: String = entry.ratio.map { " (\($0.intervalTitle))" } ?? ""
                let facts: [String?] = [
                    Format.place(cause.line?.file, cause.line?.line),
                    entry.ratesTitle.map { "Estimated rate \($0)\(interval)" },
                    "Share from \(shares.base) to \(shares.candidate), reports from \(Format.count(entry.events.base)) "
                        + "to \(Format.count(entry.events.candidate)), id \(cause.id)",
                ]

                return Entry(
                    lead: entry.change?.rawValue ?? "?", title: cause.title,
                    details: facts.compactMap(\.self)
                        + (entry.isBlamed ? cause.findings + cause.diagnosis.fixes(besides: &given) : []),
                    isStressed: entry.isBlamed)
            })
        let same: Int = showsAll ? 0 : kind.causes.count { $0.change == .same }
        let hidden: Int = kind.causes.count - shown.count - same
        if same > 0 {
            paragraph("No change was shown in \(Format.count(same, shown.isEmpty ? "cause" : "other cause")).")
        }
        if hidden > 0 { paragraph("Not shown: \(Format.count(hidden, "smaller cause")).") }
        if kind.causes.isEmpty { paragraph("These reports name no function of the app's.") }
    }

    mutating func about(_ comparison: Comparison) {
        list(
            zip(["Base", "Candidate"], [comparison.base, comparison.candidate]).map { role, side in
                var text: String = "\(role): \(side.releases[0].appTitle) \(Format.list(side.releases.map(\.name))), "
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
        var sentences: [String] = ["Figures are means on one mix of device models and OS versions."]
        if let coverage = comparison.coverage {
            let leftOut: Pair<String> = coverage.leftOut.map { Format.percent($0 ?? 0) }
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
        let sources: [Source] = Source.allCases.filter { source in comparison.metrics.contains { $0.source == source } }
        if !sources.isEmpty { sentences.append("They come from \(Format.list(sources.map(\.rawValue))) payloads.") }
        sentences.append(
            "The intervals hold together with \(Format.percent(Comparison.confidence)) confidence, and allow for "
                + "devices that report daily. The tolerance is \(comparison.toleranceTitle). A cause's rate is its share "
                + "of the diagnostics times the measured rate.")
        paragraph(sentences.joined(separator: " "))
    }
}
