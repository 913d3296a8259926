import HangarAnalysis

/// A cause as a row of a table. It opens in place, which takes no script.
struct CauseRow {
    let cause: Cause
    /// Nil for a cause that is too far down its list to get a flame graph.
    let detail: CauseDetail?
    let stacks: GroupStacks?

    /// The rows past this many are folded away.
    private static let inView: Int = 10

    static func list(_ rows: [Markup], lead: String, columns: [String]) -> Markup {
        let titles: [Markup] = columns.map { "<span class=\"figure\">\(text: $0)</span>" }
        let later: [Markup] = Array(rows.dropFirst(inView))
        let header: Markup = """
            <div class="row head" aria-hidden="true"><span class="lead">\(text: lead)</span>\
            <span class="name">Cause</span>\(titles)</div>

            """
        return """
            \(header, if: !rows.isEmpty)\(Array(rows.prefix(inView)))\
            \(.disclosure(Format.count(later.count, "more cause"), "\(later)"), if: !later.isEmpty)
            """
    }

    func markup(anchor: String, lead: Markup, columns: [(title: String, value: String)]) -> Markup {
        let figures: [Markup] = columns.map { "<span class=\"figure\"><u>\(text: $0): </u>\(text: $1)</span>" }
        let facts: [String?] = [
            cause.label.binary, cause.line?.shortPlace,
            cause.label.unnamedIn.map { _ in "no symbols" },
            (cause.dependency ?? cause.dependencies.first { $0.share >= 0.5 }?.item).map { "in \($0.title)" },
            cause.advice.first.map { "looks like \($0.item.title)" },
        ]
        return """
            <details class="cause" id="\(text: anchor)"><summary class="row"><span class="lead">\(lead)</span>\
            <span class="name"><code>\(text: cause.label.title)</code>\
            <small>\(text: facts.compactMap(\.self).joined(separator: " · "))</small></span>\(figures)</summary>
            <div class="panel">\(detail.map { CausePanel($0, stacks: stacks).markup } ?? brief)\
            <p class="note">Id <a href="#\(text: anchor)"><code>\(text: cause.id)</code></a>\(link)</p></div></details>

            """
    }

    private var link: Markup? {
        Site.current.map { " · <a href=\"\(text: $0.address(of: .cause(cause.id)))\">All about this cause</a>" }
    }

    private var brief: Markup {
        let command: Markup =
            "<p>For its flame graph and details, run <code>hangar cause \(text: cause.id) --format html</code>.</p>"
        return """
            \(.paragraph(cause.findings.joined(separator: " ")), if: !cause.findings.isEmpty)\
                \(command, if: Site.current == nil)
            """
    }
}
