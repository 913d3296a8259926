import Foundation
import HangarAnalysis
import HangarDigests

/// Lays a document out as one file that loads nothing, with its styles and script inside. The same document gives the same bytes.
package struct HTMLPage {
    /// Nothing may be fetched, and no script runs but the page's own, even if a name were to slip past the escaping.
    package static let policy: String = loadingPolicy + "form-action 'none'"
    /// A collector's pages have forms, which may go only to itself.
    package static let sitePolicy: String = loadingPolicy + "form-action 'self'"

    private static let loadingPolicy: String =
        "default-src 'none'; script-src 'sha256-\(hash(script))' 'sha256-\(hash(TraceChart.script))'; "
        + "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
    private static let styles: String = joined([
        PackageResources.page_css, PackageResources.flame_css, PackageResources.comparison_css,
        PackageResources.status_css,
    ])
    private static let script: String = joined([
        PackageResources.flame_tree_js, PackageResources.flame_view_js, PackageResources.page_js,
    ])

    private let site: Site?

    /// With a site, the page has a collector's links and forms.
    package init(site: Site? = nil) {
        self.site = site
    }

    package func text(_ document: Document) -> String {
        var blocks = BlockMarkup(site: site)
        let lead = blocks.markup(of: document.lead, isInSection: false)
        let sections = document.sections.filter { !$0.isEmpty }
        let bodies: [Markup] = sections.map { section in
            let parts: [Markup] = section.parts.filter { !$0.isEmpty }.map { part in
                // Lists of causes have headings of their own.
                "\("<h3>\(text: part.title)</h3>", if: !part.page.startsWithHeading)\(blocks.markup(of: part.page))"
            }
            return """
                <section id="\(text: section.id)"\(" class=simulated", if: section.isSimulated)><h2>\(text: section.title)</h2>
                \(blocks.markup(of: section.page))\(parts)</section>

                """
        }
        let links: [Markup] = sections.map { "<a href=\"#\(text: $0.id)\">\(text: $0.title)</a>" }
        let page: Markup = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="\(trusted: site == nil ? Self.policy : Self.sitePolicy)">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>\(text: document.title) · Hangar</title>
            <link rel="icon" href="data:,">
            <style>\(trusted: Self.styles)\(trusted: site == nil ? "" : Self.joined([PackageResources.site_css]))</style>
            </head>
            <body>
            <header class="masthead"><p><b>Hangar</b> \(text: document.kind)</p><nav aria-label="Sections">\(links)</nav></header>
            \(site?.controls)<main>
            <div class="answer"><h1>\(text: document.title)</h1>\(lead)</div>
            \(bodies)</main>
            <script>\(trusted: Self.script)</script>
            </body>
            </html>

            """
        return page.source
    }

    private static func joined(_ resources: [[UInt8]]) -> String { String(decoding: resources.joined(), as: UTF8.self) }
    private static func hash(_ script: String) -> String {
        Data(SHA256.digest(Array(script.utf8))).base64EncodedString()
    }
}

extension Page {
    fileprivate var startsWithHeading: Bool {
        if case .plain(.heading)? = blocks.first { true } else { false }
    }
}
