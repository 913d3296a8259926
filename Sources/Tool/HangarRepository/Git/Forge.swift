import Foundation

/// The web site that a repository's remote is on.
package struct Forge: Sendable {
    private let home: String
    private let filePath: String
    private let commitPath: String
    private let lineAnchor: String

    /// Nil unless the host's name shows which kind of forge it is. A user's name or password in the remote is dropped.
    package init?(remote: String) {
        let pattern =
            #/(?:(https?|ssh|git)://)?(?:[^/]*@)?([A-Za-z0-9.-]+)(?::(\d+)(?=/))?[:/]+([A-Za-z0-9._~/-]+?)(?:\.git)?/?/#
        guard let (_, scheme, host, port, path) = remote.wholeMatch(of: pattern)?.output else { return nil }
        let isWeb = scheme?.hasPrefix("http") == true
        let site = host.lowercased().replacing(#/^ssh\./#, with: "")
        home = "\(scheme == "http" ? "http" : "https")://\(site)\(isWeb ? port.map { ":\($0)" } ?? "" : "")/\(path)"
        lineAnchor = site == "bitbucket.org" ? "#lines-" : "#L"
        if site.contains("github") {
            (filePath, commitPath) = ("blob", "commit")
        } else if site.contains("gitlab") {
            (filePath, commitPath) = ("-/blob", "-/commit")
        } else if site == "bitbucket.org" {
            (filePath, commitPath) = ("src", "commits")
        } else if ["codeberg", "gitea", "forgejo"].contains(where: site.contains) {
            (filePath, commitPath) = ("src/commit", "commit")
        } else {
            return nil
        }
    }

    package func url(ofCommit id: String) -> String { "\(home)/\(commitPath)/\(id)" }

    package func url(ofFile path: String, line: Int, at commit: String) -> String {
        let plain = CharacterSet(charactersIn: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/")
        return
            "\(home)/\(filePath)/\(commit)/\(path.addingPercentEncoding(withAllowedCharacters: plain) ?? "")\(lineAnchor)\(line)"
    }
}
