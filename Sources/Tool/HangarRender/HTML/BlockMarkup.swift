import HangarAnalysis
import HangarAnswers

/// Turns one document's blocks into markup.
struct BlockMarkup {
    /// A list's rows past this many are folded away.
    private static let rowsInView: Int = 10

    private let site: Site?
    private var anchors = Anchors()

    init(site: Site?) {
        self.site = site
    }

    /// In a section, runs of words and plain tables are kept to a width that is easy to read.
    mutating func markup(of page: Page, isInSection: Bool = true) -> Markup {
        var parts: [Markup] = []
        var prose: [Markup] = []
        func endProse() {
            if !prose.isEmpty { parts.append("<div class=\"prose\">\(prose)</div>") }
            prose = []
        }
        for block in page.blocks {
            if isInSection, block.isProse {
                prose.append(markup(of: block))
            } else {
                endProse()
                parts.append(markup(of: block))
            }
        }
        endProse()
        return "\(parts)"
    }

    private mutating func markup(of block: Page.Block) -> Markup {
        switch block {
        case .plain(let plain): return plain.markup
        case .note(let text): return .note(text)
        case .caution(let text): return "<p class=\"caution\">\(text: text)</p>\n"
        case .advice(let text): return "<p class=\"fix\"><b>Fix</b> \(text: text)</p>\n"
        case .link(let text, let section, _):
            return "<p class=\"note\">\(text: text) <a href=\"#\(text: section)\">See what was left out.</a></p>"
        case .causes(let list): return markup(of: list)
        case .cards(let cards):
            let each: [Markup] = cards.map { title, block in
                "<div>\(title.map { "<h4>\(text: $0)</h4>" })\(block.markup)</div>"
            }
            return "<div class=\"cards\">\(each)</div>\n"
        case .disclosure(let title, let page, let isOpen):
            return .disclosure(title, markup(of: page, isInSection: false), isOpen: isOpen)
        case .budgets(let results): return Self.markup(of: results)
        case .ratios(let comparison): return RatioTable(comparison: comparison).markup
        case .findings(let findings):
            let each: [Markup] = findings.map {
                "<li data-subject=\"\(text: $0.subject)\"><b>\(text: $0.title)</b>\($0.details.map(Markup.paragraph))</li>\n"
            }
            return "<ol class=\"findings\">\(each)</ol>"
        case .status(let cards): return "<ol class=\"status\">\(cards.map { markup(of: $0) })</ol>\n"
        case .events(let events): return markup(of: events)
        case .code(let text): return Self.preformatted(text)
        case .markForm(let id, let mark): return site?.markForm(forCause: id, mark: mark) ?? ""
        case .copy(let title, let text):
            return .disclosure(
                title, "<p><button type=\"button\" class=\"copy\">Copy</button></p>\(Self.preformatted(text))")
        case .links(let links): return markup(of: links)
        case .figure(let figure): return Self.markup(of: figure)
        }
    }

    private static func preformatted(_ text: String) -> Markup {
        let lines: [Markup] = text.split(separator: "\n", omittingEmptySubsequences: false).map {
            "\(text: String($0))\n"
        }
        return "<pre>\(lines)</pre>\n"
    }

    private static func markup(of figure: Page.Figure) -> Markup {
        switch figure {
        case .charts(let releases): .charts(releases)
        case .exits(let newest, let previous): ExitTables(newest: newest, previous: previous).markup
        case .flameGraph(let stacks, let cause): cause.map(stacks.flameGraph(of:)) ?? stacks.flameGraph
        case .timeline(let chart, let trace): chart.markup(of: trace)
        case .runDifference(let comparison): comparison.flameGraph
        case .days(let charts): charts.markup
        case .history(let detail): detail.historyMarkup
        case .updateGraphs: "<div class=\"views\"></div><noscript><p>The graphs need JavaScript.</p></noscript>"
        // It has no action, so it goes to the address that was asked for, and a shared link survives it.
        case .signInForm:
            """
            <form class="filters sign-in" method="post"><label>The collector's admin token or viewer token\
            <input type="password" name="token" autocomplete="current-password" required autofocus></label>\
            <p><button>Sign in</button></p></form>
            """
        }
    }

    /// They can fail a build, so the broken ones come first.
    private static func markup(of results: [Budget.Result]) -> Markup {
        let sorted = [Budget.Outcome.broken, .unknown, .kept].flatMap { outcome in
            results.filter { $0.outcome == outcome }
        }
        let rows: [Markup] = zip(sorted, sorted.findings).prefix(Page.PlainBlock.rowLimit).map {
            "<li>\(Markup.badge($0.outcome)) <span>\(text: $1)</span></li>"
        }
        return
            "<div class=\"budgets\"><ul class=\"entries\">\(rows)</ul>\(Markup.rest(of: results.count, after: rows.count))\(Markup.note(Budget.caveat))</div>"
    }

    // MARK: Findings and events

    private func markup(of links: [Page.Link]) -> Markup {
        guard let site else { return "" }
        let each: [Markup] = links.map { "<a href=\"\(text: site.address(of: $0))\">\(text: $0.title)</a> " }
        return "<p class=\"links\">\(each)</p>\n"
    }

    private func markup(of card: FindingCard) -> Markup {
        let next: Markup? = card.nextStep.map { "<p class=\"fix\"><b>Next</b> \(text: $0)</p>" }
        return """
            <li class="\(text: card.finding.shape.rawValue)"><div>\(Markup.badge(card.finding))<h2>\(text: card.title.sentenceCased)</h2>
            \(card.details.map(Markup.paragraph))\(next)\(markup(of: card.finding.links))</div>\(card.chart?.markup)</li>

            """
    }

    /// On a collector each row leads to its event's page. In a file, each event is folded away below the table.
    private mutating func markup(of events: [ListedEvent]) -> Markup {
        guard !events.isEmpty else { return "" }
        let rows: [[Markup]] = events.map { event in
            var cells: [Markup] = event.columns.map { "\(text: $0)" }
            if let site, let id = event.detail.id {
                cells[0] = "<a href=\"\(text: site.address(of: .event, id: id))\">\(cells[0])</a>"
            }
            return cells
        }
        let table: Markup = "<div class=\"events\">\(Markup.table(ListedEvent.columnTitles, cells: rows))</div>"
        guard site == nil else { return table }
        let whole: [Markup] = events.map { event in
            let page = Page.event(event.detail, path: event.path, showsAll: false)
            return .disclosure(event.columns.prefix(3).joined(separator: " · "), markup(of: page, isInSection: false))
        }
        return "\(table)\(whole)"
    }

    // MARK: Causes

    private mutating func markup(of list: CauseList) -> Markup {
        let showsChanges = list.rows.contains { if case .change = $0.lead { true } else { false } }
        let titles: [Markup] = list.columns.map { "<span class=\"figure\">\(text: $0)</span>" }
        let header: Markup = """
            <div class="row head" aria-hidden="true"><span class="lead">\(text: showsChanges ? "Change" : "Share")</span>\
            <span class="name">Cause</span>\(titles)</div>

            """
        let rows = list.rows.map { markup(of: $0, columns: list.columns) }
        let later = Array(rows.dropFirst(Self.rowsInView))
        let remainders: [Markup] = list.remainders.map { share, entry in
            let details: [Markup] = entry.details.map { "<small>\(text: $0)</small>" }
            return
                "<div class=\"row rest\"><span class=\"lead\">\(Self.markup(of: .share(share)))</span><span class=\"name\">\(text: entry.title)\(details)</span></div>\n"
        }
        return """
            <div class="causes\(" changes", if: showsChanges)">\(header, if: !rows.isEmpty)\(Array(rows.prefix(Self.rowsInView)))\
            \(.disclosure(Format.count(later.count, "more cause"), "\(later)"), if: !later.isEmpty)\(remainders)</div>

            """
    }

    /// It opens in place, which takes no script.
    private mutating func markup(of row: CauseList.Row, columns: [String]) -> Markup {
        let cause = row.cause
        let anchor = anchors.next(for: cause)
        let figures: [Markup] = zip(columns, row.figures).map {
            "<span class=\"figure\"><u>\(text: $0): </u>\(text: $1)</span>"
        }
        let command: Markup =
            "<p>For its flame graph and details, run <code>hangar cause \(text: cause.id) --format html</code>.</p>"
        let brief: Markup =
            "\(.paragraph(row.findings.joined(separator: " ")), if: !row.findings.isEmpty)\(command, if: site == nil)"
        let panel = row.panel.map { markup(of: $0, isInSection: false) } ?? brief
        let link: Markup? = site.map {
            " · <a href=\"\(text: $0.address(of: .cause, id: cause.id))\">All about this cause</a>"
        }
        return """
            <details class="cause" id="\(text: anchor)"><summary class="row"><span class="lead">\(Self.markup(of: row.lead))</span>\
            <span class="name"><code>\(text: cause.label.title)</code><small>\(text: cause.tags.joined(separator: " · "))</small></span>\(figures)</summary>
            <div class="panel">\(panel)<p class="note">Id <a href="#\(text: anchor)"><code>\(text: cause.id)</code></a>\(link)</p></div></details>

            """
    }

    private static func markup(of lead: CauseList.Lead) -> Markup {
        switch lead {
        case .share(let share): "<b>\(text: lead.title)</b>\(share.map(Markup.bar))"
        case .change(let change): .badge(change)
        }
    }
}

extension Page.Block {
    fileprivate var isProse: Bool {
        switch self {
        case .plain(.listing): false
        case .plain, .note: true
        case .disclosure(_, let page, _): page.blocks.allSatisfy(\.isProse)
        default: false
        }
    }
}
