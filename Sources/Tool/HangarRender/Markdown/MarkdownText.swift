/// Lays pages out as GitHub's Markdown. Every piece of text passes through `markdown` on its way.
package struct MarkdownText {
    package init() {}

    package func text(_ page: Page) -> String {
        page.plainBlocks.map { lines(of: $0).map { $0 + "\n" }.joined() }.joined(separator: "\n")
    }

    private func lines(of block: Page.PlainBlock) -> [String] {
        switch block {
        case .heading(let title, let facts):
            return ["### " + (title + (facts.map { ": \($0)" } ?? "")).markdown]
        case .paragraph(let text):
            return [text.markdown]
        case .list(let items, _):
            return items.map { "- \($0.markdown)" }
        case .entries(let entries):
            return entries.flatMap { entry in
                let line = "\(entry.lead) \(entry.title)".markdown
                let link = entry.url.map { " ([see it](\($0)))" } ?? ""
                return ["- " + (entry.isStressed ? "**\(line)**" : line) + link]
                    + entry.details.map { "  - \($0.markdown)" }
            }
        case .listing(let lines, let url):
            // Only a run of backticks as long as its own ends a fence.
            let longest = lines.map(\.longestBacktickRun).max() ?? 0
            let fence = String(repeating: "`", count: max(3, longest + 1))
            return [fence] + lines.map(\.printable) + [fence]
                + (url.map { ["", "[See it in the repository](\($0))"] } ?? [])
        case .table(let rows):
            let lines = rows.map { "| " + $0.map(Self.cell).joined(separator: " | ") + " |" }
            let rule = "|:--|" + String(repeating: "--:|", count: rows[0].count - 1)
            return [lines[0], rule] + lines.dropFirst()
        }
    }

    /// A pipe ends a cell even inside a code span.
    private static func cell(_ text: String) -> String {
        text.markdown.unicodeScalars.map { $0 == "|" ? "\\|" : String($0) }.joined()
    }
}
