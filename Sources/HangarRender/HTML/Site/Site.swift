import Foundation
import HangarModel

/// What a collector adds to a page: links to the other views, and the form that filters this one.
package struct Site: Sendable {
    package enum View: Equatable, Sendable {
        case report, comparison, symbols
        case cause(String)

        package init?(path: String) {
            let id: Substring? = path.hasPrefix("/causes/") ? path.dropFirst("/causes/".count) : nil
            let view: View? =
                id.map { .cause(String($0)) } ?? [.report, .comparison, .symbols].first { $0.path == path }
            guard let view else { return nil }
            self = view
        }

        /// The names of its query items.
        package var parameters: [String] {
            let shared: [String] = ["device", "os", "channel", "kind", "source", "since", "until", "mine", "not-mine"]
            return switch self {
            case .report: ["app", "release"] + shared + ["budget"]
            case .comparison: ["app", "base", "candidate"] + shared + ["tolerance", "budget"]
            case .symbols, .cause: ["app", "release"] + shared
            }
        }

        fileprivate var path: String {
            switch self {
            case .report: "/"
            case .comparison: "/compare"
            case .symbols: "/symbols"
            case .cause(let id): "/causes/\(id.percentEncoded)"
            }
        }
    }

    /// Set while a collector's page is being made, so that the pages need not hand it down to each of their parts.
    @TaskLocal static var current: Site?

    static let styles: String = String(decoding: PackageResources.site_css, as: UTF8.self)

    package let view: View
    package var items: [String: [String]]
    /// What there is to choose from.
    package var history: ReleaseHistory = ReleaseHistory()
    package var offersSignOut: Bool = false
    /// Off until the reader has signed in.
    var hasControls: Bool = true

    package init(view: View, items: [String: [String]]) {
        self.view = view
        self.items = items
    }

    /// With those of this page's filters that the view takes.
    package func address(of view: View) -> String {
        let query: String = view.parameters.flatMap { name in
            items[name, default: []].map { "\(name)=\($0.percentEncoded)" }
        }.joined(separator: "&")
        return view.path + (query.isEmpty ? "" : "?\(query)")
    }

    /// Puts one of `HTML`'s pages inside the site.
    package func frame(_ page: () -> String) -> String { Self.$current.withValue(self, operation: page) }

    /// The real releases of the chosen apps, oldest first.
    package var releasesOnOffer: [Release] {
        var filter: Filter = Filter()
        filter.apps = items["app", default: []].map(Glob.init)
        return ReleaseOrder(history).oldestFirst.filter { !$0.isSimulated && $0.version != nil && filter.admits($0) }
    }
}

extension String {
    private static let unreserved: CharacterSet = CharacterSet(charactersIn: "a"..."z")
        .union(CharacterSet(charactersIn: "A"..."Z")).union(CharacterSet(charactersIn: "0123456789-._~*,"))

    fileprivate var percentEncoded: String { addingPercentEncoding(withAllowedCharacters: Self.unreserved) ?? "" }
}
