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
    package var offersSignOut: Bool = false
    /// Off until the reader has signed in.
    var hasControls: Bool = true

    package init(view: View, id: String? = nil, items: [String: [String]]) {
        self.view = view
        self.id = id
        self.items = items
    }

    package var address: String { address(of: view, id: id) }

    /// With those of this page's filters that the view takes.
    package func address(of view: View, id: String? = nil) -> String {
        let pairs = view.itemNames.flatMap { name in items[name, default: []].map { "\(name)=\($0.percentEncoded)" } }
        return (view.pagePath ?? "/") + (id?.percentEncoded ?? "")
            + (pairs.isEmpty ? "" : "?\(pairs.joined(separator: "&"))")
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

    package func signIn(afterWrongToken: Bool) -> String {
        var site = self
        site.hasControls = false
        var document = Document(kind: "Collector", title: "Sign in")
        if afterWrongToken { document.lead.add(.caution("That is not the admin token.")) }
        document.lead.add(.figure(.signInForm))
        return HTMLPage(site: site).text(document)
    }
}

extension String {
    private static let unreserved: CharacterSet = CharacterSet(charactersIn: "a"..."z")
        .union(CharacterSet(charactersIn: "A"..."Z")).union(CharacterSet(charactersIn: "0123456789-._~*,"))

    fileprivate var percentEncoded: String { addingPercentEncoding(withAllowedCharacters: Self.unreserved) ?? "" }
}
