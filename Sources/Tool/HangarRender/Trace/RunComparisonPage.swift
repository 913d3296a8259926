import HangarAnalysis
import HangarAnswers
import HangarModel

extension RunComparisonAnswer: Presentable {
    /// Its brief form is short enough for a comment on a pull request.
    package func document(for audience: Audience) -> Document {
        var document = Document(kind: "Runs compared", title: comparison.title)
        document.isTitleAnswer = true
        document.lead.paragraph(comparison.lead)
        if let gap = comparison.gap { document.lead.add(.caution(gap.sentence)) }
        document.lead.gaps(in: inputs)
        document.sections = [
            Document.Section("Figures") { page in
                page.table(["", "Base", "Candidate", "Change", "Verdict"], comparison.figures.map(comparison.row))
                page.runBudgets(budgets)
            },
            Document.Section("Changes") { page in
                page.changes(comparison.functionsInHangs, "Time in hangs", for: audience, amount: Format.time)
                page.changes(comparison.functions, "Time by function", for: audience) {
                    comparison.amount($0, of: .time)
                }
                page.changes(comparison.views, "Updates by view", for: audience, amount: RunFigure.updates.amount)
                let findings = comparison.newFindings
                if !findings.isEmpty {
                    page.heading("In every run of the candidate, and in none of the base")
                    page.list(Array(findings.prefix(audience.limit(brief: 6, page: 100))))
                }
                if audience.extent == .page, !comparison.stacks.isEmpty {
                    page.add(.figure(.runDifference(comparison)))
                }
            },
            .leftOut { page in
                for note in comparison.notes { page.note(note) }
                if !inputs.rejected.isEmpty {
                    page.note("Rejected \(Format.count(inputs.rejected.count, "input")), wholly or in part.")
                }
            },
        ]
        return document
    }

    package var json: JSON {
        JSON([
            "schema": JSON.schema, "verdict": comparison.verdict.rawValue, "tolerance": comparison.tolerance,
            "runs": comparison.runs,
            "unchecked": comparison.gap.map { JSON(["reason": $0.rawValue, "explanation": $0.sentence]) },
            "metrics": JSON.object(
                comparison.figures.map { ($0.rawValue, $1.json.adding(["verdict": $1.verdict.rawValue])) }),
            "unit": comparison.unit.map { $0 == .nanoseconds ? "seconds" : $0.rawValue },
            "changes": comparison.functionsInHangs.map { $0.json(of: .hang) }
                + comparison.functions.map { $0.json(of: .profile) },
            "newFindings": comparison.newFindings,
            "views": comparison.views.map {
                JSON(["name": $0.name, "change": $0.change.rawValue]).adding(membersOf: $0.measured.json)
            },
            "budgets": budgets, "warnings": comparison.notes, "inputs": inputs,
        ])
    }
}

extension RunComparison.Part {
    fileprivate func json(of kind: Kind) -> JSON {
        JSON([
            "id": place?.label.causeID, "kind": kind.rawValue, "function": name, "file": place?.line?.file,
            "line": place?.line?.line,
            "change": change.rawValue,
        ]).adding(membersOf: measured.json)
    }
}

extension RunComparison {
    /// The long bodies and fan-outs that only the candidate has.
    fileprivate var newFindings: [String] {
        let subjects: Pair<[[String]]> = findings.map { runs in
            runs.map { $0.longBodies.map { "Long body: \($0.view)" } + $0.fanOuts.map { "Fan-out: \($0.property)" } }
        }
        guard figures.contains(where: { $0.figure == .updates }) else { return [] }
        return (subjects.candidate.first ?? []).filter { subject in
            subjects.candidate.allSatisfy { $0.contains(subject) } && !subjects.base.contains { $0.contains(subject) }
        }
    }

    fileprivate var title: String {
        guard gap == nil || verdict == .worse else { return "Not checked" }
        return verdict == .same ? "The same" : verdict.rawValue.sentenceCased
    }

    fileprivate var lead: String {
        let sides = "\(Format.count(runs.candidate, "run")) against \(Format.count(runs.base))"
        let direction: [CauseShift.Change] = verdict == .worse ? [.grown, .new] : [.shrunk, .gone]
        guard verdict == .worse || verdict == .better else {
            return verdict == .same
                ? "In \(sides), no figure \(newFigures.isEmpty ? "" : "that both have ")moved by more than \(Format.percent(tolerance))."
                : "In \(sides), nothing was shown to be worse." + (gap == nil ? " More runs would narrow it down." : "")
        }
        let moved = figures.filter { $0.change.verdict == verdict }.map { figure, change in
            "\(figure.title) from \(amount(change.means.base, of: figure)) to \(amount(change.means.candidate, of: figure))"
        }
        let named: ([Part]) -> String? = { parts in
            let names = parts.filter { direction.contains($0.change) }.map(\.name)
            return names.isEmpty ? nil : Format.list(names, limit: 3)
        }
        let more = verdict == .worse ? "More" : "Less"
        let sentences: [String?] = [
            moved.isEmpty ? nil : "\(verdict == .worse ? "Up" : "Down"): \(Format.list(moved)).",
            named(functionsInHangs).map { "\(more) hang time goes to \($0)." },
            named(functions).map { "\(more) time goes to \($0)." },
            "That rests on \(sides).",
        ]
        return sentences.compactMap(\.self).joined(separator: " ")
    }

    /// What the reader must know to trust it.
    fileprivate var notes: [String] {
        guard !figures.isEmpty else { return [] }
        let notes: [String?] = [
            newFigures.isEmpty
                ? nil
                : "Not compared, since the base lacks them: \(Format.list(newFigures.map(\.title), limit: .max)).",
            isUnwatched ? "The monitor watched for hangs in no run, so they are unknown, and no wait is counted." : nil,
            knowsNoise
                ? "Figures are means of a run, and their intervals come from the noise between runs."
                : "With one run a side, the noise between runs is unknown. Only what has doubled or halved is called a change, and "
                    + "a smaller one may be real too. Five runs a side can show 20%.",
            unit == .samples
                ? "Times are counts of samples, which compare only if both sides were sampled at one rate." : nil,
            unnamedShare >= 0.05
                ? "\(Format.percent(unnamedShare)) of the time is in addresses with no names, which count only in the whole. Pass both builds to --symbols."
                : nil,
        ]
        return notes.compactMap(\.self)
    }

    fileprivate func row(_ figure: RunFigure, _ change: RunChange) -> [String] {
        [figure.title.sentenceCased] + change.means.both.map { amount($0, of: figure) } + [
            change.title, change.verdict.rawValue,
        ]
    }

    fileprivate func amount(_ value: Double, of figure: RunFigure) -> String {
        guard figure == .time, let unit, unit != .nanoseconds else { return figure.amount(value) }
        return "\(Format.number(value)) \(unit.rawValue)"
    }
}

extension RunComparison.Gap {
    fileprivate var sentence: String {
        switch self {
        case .noBase: "No run could be read from --against."
        case .noCandidate: "No run of the candidate could be read."
        case .nothingShared: "The two sides have no figure in common. Record both in the same way."
        case .unlikeRuns:
            "Some runs have a figure that others lack, or measure in another way. Record all in the same way."
        case .failedRun:
            "The program failed in some run, which may not have done all its work. hangar trace on a run says how it ended."
        case .cutOff: "A run ends early, so its figures are too low to compare."
        case .partlyWatched:
            "The monitor watched only a part of some runs, so hangs were not compared. Keep a watch for as long as you record."
        }
    }
}

extension RunChange {
    fileprivate var title: String {
        guard means != Pair(0, 0) else { return "" }
        let size = means.base > 0 ? Format.change(means.candidate / means.base) : "from 0"
        return size + (interval.map { means.base > 0 ? " (\($0.intervalTitle))" : "" } ?? "")
    }

    fileprivate var json: JSON {
        JSON([
            "base": means.base, "candidate": means.candidate,
            "ratio": means.base > 0 ? means.candidate / means.base : nil,
            "low": interval?.low, "high": interval?.high,
        ])
    }
}

extension Page {
    /// Those that changed, with the worse ones first.
    fileprivate mutating func changes(
        _ parts: [RunComparison.Part], _ title: String, for audience: Audience, amount: (Double) -> String
    ) {
        let changed = parts.filter { $0.change != .same }
        let ordered = changed.filter { $0.measured.difference > 0 } + changed.filter { $0.measured.difference < 0 }
        let shown = ordered.prefix(audience.limit(brief: 10, page: 100))
        guard !shown.isEmpty else { return }
        heading(title)
        entries(
            shown.map { part in
                let means = part.measured.means
                return Entry(
                    lead: part.change.rawValue, title: part.place?.title ?? part.name,
                    details: [
                        "\(amount(means.base)) to \(amount(means.candidate))"
                            + (means.base > 0 ? ", \(part.measured.title)" : "")
                    ],
                    isStressed: part.measured.difference > 0)
            })
        if ordered.count > shown.count {
            paragraph("And \(Format.count(ordered.count - shown.count)) more, which --all lists in text.")
        }
    }
}
