import HangarAnalysis

/// A finding as a webhook gets it: `text` for Slack, and `finding` as in the status.
package struct Alert: Sendable {
    private static let longestSentence: Int = 600

    package let body: [UInt8]

    /// `origin` is the collector's address, as its readers reach it.
    package init(_ finding: Finding, origin: String) {
        let front = Page.Link(title: "", view: .status, items: finding.owner.app.map { ["app": [$0]] } ?? [:])
        let site = Site(view: .status, items: [:])
        let links =
            [(front, "Status")] + finding.links.prefix(finding.suspects.isEmpty ? 0 : 1).map { ($0, "The cause") }
        let sentences = [
            "\(finding.heading) in \(finding.owner.appTitle): \(finding.title).", finding.evidence, finding.blame,
            finding.nextStep(namesCommands: false).map { "Next: \($0)" },
        ]
        let lines = sentences.compactMap { $0?.clipped(to: Self.longestSentence).slackText }
        let footer = links.map { "<\((origin + site.address(of: $0)).slackEscaped)|\($1)>" }.joined(separator: " · ")
        body = JSON(["text": (lines + [footer]).joined(separator: "\n"), "finding": finding]).fileContents
    }
}

extension String {
    /// Slack's markup has escapes for these three alone. They are what its links and mentions are made of.
    fileprivate var slackEscaped: String {
        unicodeScalars.map { ["&": "&amp;", "<": "&lt;", ">": "&gt;"][$0] ?? String($0) }.joined()
    }

    /// One line that Slack shows as this text. A word that could be styled or linked goes into a code span, and a space of no
    /// width follows each `@`, for the receivers that look for mentions in plain text.
    fileprivate var slackText: String {
        let words = printable.unicodeScalars.split(separator: " ").map { word in
            let inner = word.dropLast()
            let isAddress = zip(inner, word.dropFirst()).contains { $0 == "." && $1.properties.isAlphabetic }
            let isActive = isAddress || inner.contains(":") || word.contains(where: "*_~`@#".unicodeScalars.contains)
            let text = word.map { ["`": "'", "@": "@\u{200b}"][$0] ?? String($0) }.joined().slackEscaped
            return isActive ? "`\(text)`" : text
        }
        return words.joined(separator: " ")
    }
}
