import HangarAnalysis

/// A judgement as a word and a sign, which the colour only repeats.
extension Markup {
    static func badge(_ verdict: Verdict, word: String? = nil) -> Markup {
        let sign: String =
            switch verdict {
            case .worse: "▲"
            case .better: "▼"
            case .same: "="
            case .inconclusive: "?"
            }
        return badge(word ?? verdict.rawValue, sign: sign, colouredAs: verdict)
    }

    static func badge(_ change: CauseShift.Change?) -> Markup {
        switch change {
        case .new, .returned, .grown: badge(.worse, word: change?.rawValue)
        case .shrunk, .gone: badge(.better, word: change?.rawValue)
        // A cause's "same" has passed no test of equivalence, as a metric's has.
        case .same: badge(.same, word: "no change shown")
        case nil: badge(.inconclusive, word: "not judged")
        }
    }

    static func badge(_ finding: Finding) -> Markup {
        switch finding.shape {
        case .regression, .newCause, .returned: badge(.worse, word: finding.heading)
        case .improvement, .fixConfirmed: badge(.better, word: finding.heading)
        case .incident: badge(finding.heading, sign: "!", colouredAs: .inconclusive)
        }
    }

    static func badge(_ outcome: Budget.Outcome) -> Markup {
        switch outcome {
        case .broken: badge(outcome.rawValue, sign: "✕", colouredAs: .worse)
        case .kept: badge(outcome.rawValue, sign: "✓", colouredAs: .better)
        case .unknown: badge(.inconclusive, word: outcome.rawValue)
        }
    }

    private static func badge(_ word: String, sign: String, colouredAs verdict: Verdict) -> Markup {
        """
        <span class="badge \(text: verdict.rawValue)"><span aria-hidden="true">\(text: sign)</span> \
        \(text: word.sentenceCased)</span>
        """
    }
}
