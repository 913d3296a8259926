import Foundation
import HangarModel

/// What a collector adds to a page: links to the other views, and the form that filters this one.
package struct Site: Sendable {
    package let view: View
    /// What follows the view's path.
    package let id: String?
    package var items: [String: [String]]
    /// What there is to choose from.
    package var history = ReleaseHistory()
    /// The values that the page offers to slice by.
    package var slices: [(dimension: ReportDimension, values: [String])] = []
    package var offersSignOut: Bool = false
    /// What a form must send back to change anything. Nil for a reader who may not.
    package var formKey: String?
    /// Off until the reader has signed in.
    var hasControls: Bool = true
    var hasFilters: Bool = true

    package init(view: View, id: String? = nil, items: [String: [String]]) {
        self.view = view
        self.id = id
        self.items = items
    }

    package var address: String { address(of: view, id: id) }

    /// With those of this page's filters that the view takes.
    package func address(of view: View, id: String? = nil) -> String {
        let pairs = view.itemNames.flatMap { name in items[name, default: []].map { "\(name)=\($0.percentEncoded)" } }
        return view.pagePath + (id?.percentEncoded ?? "")
            + (pairs.isEmpty ? "" : "?\(pairs.joined(separator: "&"))")
    }

    func address(of link: Page.Link) -> String {
        Site(view: link.view, id: link.id, items: items.merging(link.items) { $1 }).address
    }

    /// The real releases of the chosen apps, oldest first.
    package var releasesOnOffer: [Release] {
        let filter = Filter([.app: items[ReportDimension.app.name] ?? []])
        return ReleaseOrder(history).oldestFirst.filter { !$0.isSimulated && $0.version != nil && filter.admits($0) }
    }

    // MARK: The pages that only a collector has

    package func notice(_ title: String, _ text: String) -> String {
        HTMLPage(site: self).text(Document(kind: "Collector", title: title, lead: Page { $0.paragraph(text) }))
    }

    /// For a store with no reports. `origin` is the collector's address as its reader reached it.
    package func welcome(origin: String, needsToken: Bool) -> String {
        let header: (String) -> String = { needsToken ? " -H \"Authorization: Bearer $\($0)\"" : "" }
        var document = Document(kind: "Collector", title: "No reports yet")
        document.lead.paragraph("Send some, and this page says what changed.")
        document.sections = [
            Document.Section("From files", id: "files") { page in
                page.paragraph("MetricKit payloads, crash reports or the monitor's, alone or in an archive:")
                page.add(
                    .code(
                        "tar c payloads | curl --fail-with-body\(header("HANGAR_UPLOAD_TOKEN")) --data-binary @- \(origin)/v1/reports"
                    ))
                page.paragraph("Their dSYMs, so that causes have names:")
                page.add(
                    .code(
                        "tar c dSYMs | curl --fail-with-body\(header("HANGAR_ADMIN_TOKEN")) -T - \(origin)/v1/symbols"))
            },
            Document.Section("From an app", id: "app") { page in
                page.paragraph("With HangarUpload, and the folder in which the app saves its reports:")
                page.add(
                    .code(
                        "let collector = URL(string: \"\(origin)\")!\nlet uploader = Uploader.start(directory: reports, collector: collector, token: uploadToken)"
                    ))
            },
            Document.Section("From Sentry's SDK", id: "sentry") { page in
                page.paragraph("Give the SDK this DSN\(needsToken ? ", with the upload token as its key" : ""):")
                page.add(.code(origin.replacing("://", with: needsToken ? "://UPLOAD_TOKEN@" : "://key@") + "/1"))
            },
        ]
        var site = self
        site.hasFilters = false
        return HTMLPage(site: site).text(document)
    }

    package func signIn(afterWrongToken: Bool) -> String {
        var site = self
        site.hasControls = false
        var document = Document(kind: "Collector", title: "Sign in")
        if afterWrongToken { document.lead.add(.caution("That is not the admin token or the viewer token.")) }
        document.lead.add(.figure(.signInForm))
        return HTMLPage(site: site).text(document)
    }
}

extension String {
    private static let unreserved = CharacterSet(charactersIn: "a"..."z")
        .union(CharacterSet(charactersIn: "A"..."Z")).union(CharacterSet(charactersIn: "0123456789-._~*,"))

    fileprivate var percentEncoded: String { addingPercentEncoding(withAllowedCharacters: Self.unreserved) ?? "" }
}
