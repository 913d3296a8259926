import Foundation

/// `http://user:password@host:8123,host:8123/database`. Each host is a shard.
package struct ClickHouseAddress: Sendable {
    let scheme: String
    let hosts: [String]
    let database: String
    let credentials: (user: String, password: String)?

    /// Has no credentials, so it can be shown.
    package var location: String { "\(scheme)://\(hosts.joined(separator: ","))/\(database)" }

    /// The error does not quote the text, in which a password could be anywhere.
    package init(_ text: String) throws(StoreError) {
        let form =
            #/(?i)(https?)://(?:(.*)@)?([^/]+)/([a-z_][a-z0-9_]*)/?/#
        let host = #/(?:[A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?/#
        let fault: (String) -> StoreError = { StoreError(location: "that URL", reason: "cannot be opened: \($0)") }
        guard let match = text.wholeMatch(of: form), match.4.allSatisfy(\.isASCII),
            case let hosts = match.3.components(separatedBy: ","),
            hosts.allSatisfy({ $0.wholeMatch(of: host) != nil })
        else {
            throw fault(
                "write it as http://[user:password@]host:8123/database, with only letters, digits and _ in the last part"
            )
        }
        guard Set(hosts).count == hosts.count else { throw fault("it names a shard twice") }
        scheme = match.1.lowercased()
        self.hosts = hosts
        database = String(match.4)
        guard let both = match.2 else {
            credentials = nil
            return
        }
        let user = both.prefix { $0 != ":" }
        guard let name = user.removingPercentEncoding,
            let password = both[user.endIndex...].dropFirst().removingPercentEncoding
        else { throw fault("write a % in the password as %25") }
        credentials = (name, password)
    }
}
