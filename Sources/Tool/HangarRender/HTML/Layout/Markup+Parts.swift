/// The small pieces that pages are put together from.
extension Markup {
    static func paragraph(_ text: String) -> Markup { "<p>\(text: text)</p>\n" }

    /// Small print: how a figure is known, or what was cut.
    static func note(_ text: String) -> Markup { "<p class=\"note\">\(text: text)</p>\n" }

    static func disclosure(_ title: String, _ body: Markup, isOpen: Bool = false) -> Markup {
        "<details class=\"more\"\(" open", if: isOpen)><summary>\(text: title)</summary>\(body)</details>\n"
    }

    /// It always stands beside its figure, so a screen reader loses nothing by passing over it.
    static func bar(_ share: Double) -> Markup {
        "<span class=\"bar\" aria-hidden=\"true\"><i style=\"width:\(percent: share)\"></i></span>"
    }

    /// The first column names the rows. A table that is too wide scrolls inside its box, and the page does not.
    static func table(_ header: [String], cells: [[Markup]]) -> Markup {
        let titles: [Markup] = header.map { "<th>\(text: $0)</th>" }
        let rows: [Markup] = cells.map { row in
            let figures: [Markup] = row.dropFirst().map { "<td>\($0)</td>" }
            return "<tr><th scope=\"row\">\(row.first)</th>\(figures)</tr>\n"
        }
        return "<div class=\"table\"><table><thead><tr>\(titles)</tr></thead><tbody>\n\(rows)</tbody></table></div>\n"
    }

    static func table(_ header: [String], _ rows: some Sequence<[String]>) -> Markup {
        table(header, cells: rows.map { $0.map { "\(text: $0)" } })
    }

    /// Says how many were left out, if any were.
    static func rest(of count: Int, after shown: Int) -> Markup? {
        count > shown ? note("And \(Format.count(count - shown)) more, not shown.") : nil
    }
}

extension Page.PlainBlock {
    /// A page shows this many rows of any list or table, and says how many more there are.
    static let rowLimit: Int = 100

    var markup: Markup {
        let limit = Self.rowLimit
        switch self {
        case .heading(let title, let facts):
            return "<h3>\(text: title)\(facts.map { " <small>\(text: $0)</small>" })</h3>\n"
        case .paragraph(let text):
            return .paragraph(text)
        case .list(let items, _):
            let shown: [Markup] = items.prefix(limit).map { "<li>\(text: $0)</li>" }
            return "<ul>\(shown)</ul>\n\(Markup.rest(of: items.count, after: limit))"
        case .entries(let entries):
            let shown: [Markup] = entries.prefix(limit).map { entry in
                let details: [Markup] = entry.details.map { "<small>\(text: $0)</small>" }
                let title: Markup =
                    entry.url.map { "<a href=\"\(text: $0)\">\(text: entry.title)</a>" } ?? "\(text: entry.title)"
                return
                    "<li\(" class=\"stressed\"", if: entry.isStressed)><b>\(text: entry.lead)</b> <span>\(title)\(details)</span></li>"
            }
            return "<ul class=\"entries\">\(shown)</ul>\n\(Markup.rest(of: entries.count, after: limit))"
        case .listing(let lines, let url):
            let each: [Markup] = lines.map { $0.hasPrefix(">") ? "<mark>\(text: $0)</mark>\n" : "\(text: $0)\n" }
            let link: Markup? = url.map { "<p class=\"note\"><a href=\"\(text: $0)\">See it in the repository</a></p>" }
            return "<pre class=\"listing\">\(each)</pre>\(link)\n"
        case .table(let rows):
            return
                "\(Markup.table(rows[0], rows.dropFirst().prefix(limit)))\(Markup.rest(of: rows.count - 1, after: limit))"
        }
    }
}
