import Foundation

/// The address of a project at Sentry: `https://KEY@host/PREFIX/PROJECT`.
package struct DSN: Sendable {
    let text: String
    let key: String
    /// The only part of the DSN that is ever printed.
    let host: String
    let envelopeURL: String

    package init(_ text: String) throws {
        let parts = URLComponents(string: text)
        let folders = parts?.percentEncodedPath.split(separator: "/") ?? []
        guard var parts, ["http", "https"].contains(parts.scheme?.lowercased()), let host = parts.host, !host.isEmpty,
            let key = parts.percentEncodedUser, !key.isEmpty, let project = folders.last
        else { throw StartError("--forward takes a DSN, such as https://KEY@sentry.example.com/42.") }
        parts.user = nil
        parts.password = nil
        parts.percentEncodedPath = (folders.dropLast() + ["api", project, "envelope"]).map { "/\($0)" }.joined() + "/"
        self.text = text
        self.key = key
        self.host = host
        envelopeURL = parts.string ?? ""
    }
}
