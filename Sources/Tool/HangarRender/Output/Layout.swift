import HangarAnswers

/// The form in which a reader wants an answer.
package struct Layout: Codable, Sendable {
    package enum Format: String, Codable, Sendable { case text, json, markdown, html }

    package var format: Format
    package var showsAll: Bool = false
    package var usesColour: Bool = false
    package var isOnScreen: Bool = false

    package init(_ format: Format) { self.format = format }

    package var extent: Extent {
        guard format != .html else { return .page }
        return showsAll ? .everything : .brief
    }

    package func text(of page: Page) -> String {
        guard format != .markdown else { return MarkdownText().text(page) }
        return TerminalText(usesColour: usesColour, wrapping: isOnScreen ? .screen : .keepingNames).text(page)
    }

    package func bytes(of answer: any Presentable) -> [UInt8] {
        if format == .json { return answer.json.fileContents }
        if format == .html { return Array(HTMLPage().text(answer.document(for: Audience(extent))).utf8) }
        // Unless all is asked for, a comparison is cut to fit a pull request.
        if format == .markdown, !showsAll, let comparison = answer as? ComparisonAnswer {
            return Array(MarkdownText().comment(comparison).utf8)
        }
        return Array(text(of: answer.document(for: Audience(extent)).page).utf8)
    }

    /// For the commands that look after a store.
    package func text(of page: Page, or json: JSON) -> String { format == .json ? json.text() + "\n" : text(of: page) }
}
