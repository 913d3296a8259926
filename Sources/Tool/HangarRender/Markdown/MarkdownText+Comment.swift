import HangarAnalysis
import HangarAnswers
import HangarModel

extension MarkdownText {
    /// In UTF-8 bytes, and so in characters too.
    package static let commentLimit: Int = 3000

    /// The comparison, short enough for a pull request whatever the names and however many the causes.
    package func comment(_ answer: ComparisonAnswer) -> String {
        let drafts = [
            Page.Brevity(rows: 8, nameBytes: Self.commentLimit), Page.Brevity(rows: 8, nameBytes: 160),
            Page.Brevity(rows: 5, nameBytes: 100), Page.Brevity(rows: 3, nameBytes: 60),
            Page.Brevity(rows: 1, nameBytes: 20),
        ]
        var draft = ""
        for brevity in drafts {
            draft = text(.comment(answer.comparison, budgets: answer.budgets, inputs: answer.inputs, brevity: brevity))
            if draft.utf8.count <= Self.commentLimit { break }
        }
        return draft
    }
}

extension Page {
    fileprivate struct Brevity {
        let rows: Int
        let nameBytes: Int

        func cut(_ name: String) -> String {
            let whole = name.printable
            guard whole.utf8.count > nameBytes else { return whole }
            var kept = ""
            for scalar in whole.unicodeScalars {
                guard kept.utf8.count + scalar.utf8.count <= nameBytes else { break }
                kept.unicodeScalars.append(scalar)
            }
            return kept + "…"
        }
    }

    fileprivate static func comment(
        _ comparison: Comparison, budgets: [Budget.Result], inputs: Inputs, brevity: Brevity
    )
        -> Page
    {
        var page = Page()
        page.heading(comparison.headline(name: brevity.cut))
        page.paragraph(comparison.grounds)
        let rows = [.worse, .better, .same, .inconclusive].flatMap { (verdict: Verdict) in
            comparison.metrics.filter { $0.verdict == verdict && ($0.hasMoved || $0.measure.metric == .hangRate) }
        }
        page.metricTable(Array(rows.prefix(brevity.rows)))
        let rest = comparison.metrics.filter { metric in
            !rows.prefix(brevity.rows).contains { $0.measure == metric.measure }
        }
        let counts = [.worse, .better, .same, .inconclusive].compactMap { (verdict: Verdict) in
            let count = rest.count { $0.verdict == verdict }
            return count > 0 ? "\(count) \(verdict.rawValue)" : nil
        }
        if !counts.isEmpty { page.paragraph("Other metrics: \(Format.list(counts)).") }

        let changed = comparison.changedCauses
        let causes = changed.prefix(brevity.rows).map { $0.sentence(name: brevity.cut) }
        let unmet = [.broken, .unknown].flatMap { outcome in budgets.filter { $0.outcome == outcome } }
        let unjudged = comparison.kinds.filter { $0.obstacle != nil && $0.measure != nil }
        let warnings = comparison.warnings(name: brevity.cut)
        page.list(
            causes + more(changed.count - brevity.rows, "changed cause") + comparison.otherChanges
                + unjudged.compactMap { kind in
                    kind.obstacleTitle.map { "\(kind.group.kind.plural.sentenceCased): \($0)." }
                }
                + unmet.prefix(brevity.rows).map { $0.sentence(name: brevity.cut) }
                + more(unmet.count - brevity.rows, "broken or unknown budget")
                + warnings.prefix(brevity.rows) + more(warnings.count - brevity.rows, "warning"))

        var notes = [budgets.tally, comparison.coverageWarning].compactMap(\.self)
        notes.append(
            "From \(Format.count(comparison.base.payloads)) and \(Format.count(comparison.candidate.payloads, "payload")), "
                + "on one mix of devices. Tolerance \(comparison.toleranceTitle).")
        notes += comparison.designSentences.prefix(1)
        if !inputs.rejected.isEmpty { notes.append("Rejected \(Format.count(inputs.rejected.count, "input")).") }
        page.paragraph(notes.joined(separator: " "))
        return page
    }

    private static func more(_ count: Int, _ noun: String) -> [String] {
        count > 0 ? ["And \(Format.count(count, "more " + noun))."] : []
    }
}
