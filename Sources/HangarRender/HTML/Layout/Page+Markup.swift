extension Page {
    init(_ write: (inout Page) -> Void) {
        self.init()
        write(&self)
    }

    var markup: Markup { "\(blocks.map(\.markup))" }
}

extension Page.Block {
    var markup: Markup {
        let limit: Int = PageLimits.rows
        switch self {
        case .heading(let text):
            return "<h3>\(text: text)</h3>\n"
        case .paragraph(let text):
            return .paragraph(text)
        case .list(let items, _):
            let shown: [Markup] = items.prefix(limit).map { "<li>\(text: $0)</li>" }
            return "<ul>\(shown)</ul>\n\(Markup.rest(of: items.count, after: limit))"
        case .entries(let entries):
            let shown: [Markup] = entries.prefix(limit).map { entry in
                let details: [Markup] = entry.details.map { "<small>\(text: $0)</small>" }
                return "<li><b>\(text: entry.lead)</b> <span>\(text: entry.title)\(details)</span></li>"
            }
            return "<ul class=\"entries\">\(shown)</ul>\n\(Markup.rest(of: entries.count, after: limit))"
        case .table(let rows):
            let table: Markup = .table(rows[0], rows.dropFirst().prefix(limit))
            return "\(table)\(Markup.rest(of: rows.count - 1, after: limit))"
        }
    }
}
