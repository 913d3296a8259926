import Foundation
import HangarAnalysis
import HangarDigests

/// Lays a document out as one file that loads nothing, with its styles and script inside. The same document gives the same bytes.
///
/// The script and styles in `Assets/` are compiled into the program; a new file is named in `Package.swift` and here,
/// or for the timeline in `TraceChart+Markup.swift`.
///
/// - **Escaping.** `Markup` takes a string only as `\(text: name)`, which escapes it and spells out control characters.
///   The script writes names only as text nodes.
/// - **Policy.** The Content-Security-Policy forbids every request, and allows only Hangar's two scripts, by their
///   SHA-256.
/// - **Wording** is the `Document`'s, which text and Markdown lay out too. `BlockMarkup` gives each kind of block its
///   form.
/// - **Live pages** are the same ones inside a `Site`, which adds the collector's links and forms. Their policy lets a
///   form go to the collector itself.
///
/// What a page shows:
///
/// | | At most |
/// |---|---|
/// | Apps | 24, real ones first and then by name |
/// | Events in a list | 50, or up to 1,000 with `--limit` |
/// | Releases of an app | The newest 60 |
/// | Causes of a kind | 500 rows, of which 20 have a flame graph and details. With many apps and kinds, as few as 10 and 3 |
/// | Frames in a graph | The heaviest 150 to 4,000, fewer as a page has more graphs, and none under 0.01%. The rest are hatched, and search does not see them |
/// | Depth of a stack | 100 frames from each end, with one folded frame between |
/// | Rows in a timeline | 1.5 million. Past that the fullest lanes keep their longest spans, and samples and writes are thinned evenly |
/// | Threads in a timeline | 32: those with hangs, hitches or updates, then main ones, then the busiest |
/// | A selection's flame graph | Frames of 0.05% or more, 200 deep |
/// | Views | The costliest 300. A graph has 4 columns on each side, of 8 names each |
/// | Other lists | 100 rows |
/// | A name | 2,000 characters, or 240 in a graph or the timeline |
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
