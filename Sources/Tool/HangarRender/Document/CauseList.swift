import HangarAnalysis

/// Some causes, in order. A browser has each as a row that opens, and plain text as an entry.
struct CauseList {
    enum Lead {
        /// Nil where the events state no size.
        case share(Double?)
        case change(CauseShift.Change?)
    }

    struct Row {
        let cause: Cause
        let lead: Lead
        /// One for each of the list's columns.
        var figures: [String] = []
        /// Where it is and how large, for a layout that has no columns.
        var facts: [String] = []
        var findings: [String] = []
        var advice: [String] = []
        /// All about it, in place of the findings and the advice.
        var panel: Page?
        var isStressed: Bool = true
    }

    var columns: [String] = []
    var rows: [Row] = []
    /// What brings the shares up to the whole.
    var remainders: [(share: Double?, entry: Page.Entry)] = []

    var entries: [Page.Entry] {
        let own = rows.map { row in
            Page.Entry(
                lead: row.lead.title, title: row.cause.title,
                details: row.facts + row.findings + row.advice.map(Page.fix), isStressed: row.isStressed)
        }
        return own + remainders.map(\.entry)
    }
}

extension CauseList.Lead {
    var title: String {
        switch self {
        case .share(let share): share.map(Format.percent) ?? "?"
        case .change(let change): change?.rawValue ?? "?"
        }
    }
}

extension Cause {
    /// What fits under its name in a closed row.
    var tags: [String] {
        let package = dependency ?? dependencies.first { $0.share >= 0.5 }?.item
        let all = [
            state.tag, label.binary, line?.shortPlace, label.unnamedIn.map { _ in "no symbols" },
            package.map { "in \($0.title)" },
            diagnosis.advice.first.map { "looks like \($0.item.title)" }, installsTitle,
        ]
        return all.compactMap(\.self)
    }
}
