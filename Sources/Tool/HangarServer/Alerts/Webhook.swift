import Foundation
import HangarDigests
import HangarHTTPClient

/// A receiver of alerts. Its address is a secret, so only its host is ever printed, and only its digest is stored.
package struct Webhook: Sendable {
    static let timeout: Int = 10

    let host: String
    let digest: [UInt8]
    private let url: String

    package init(_ url: String) throws {
        guard let parts = URLComponents(string: url), ["http", "https"].contains(parts.scheme?.lowercased()),
            let host = parts.host, !host.isEmpty
        else { throw StartError("--webhook takes an address that starts with http:// or https://.") }
        self.url = url
        self.host = host
        digest = Array(SHA256.digest(Array(url.utf8)).prefix(16))
    }

    /// Returns what went wrong, or nil once the receiver has taken it. Redirects are not followed.
    /// `isCancelled` is asked about once a second.
    func post(_ body: [UInt8], isCancelled: () -> Bool) -> String? {
        var call = HTTPCall(url, headers: ["Content-Type: application/json"], body: .post(body))
        call.timeout = Self.timeout
        call.sizeLimit = 1 << 20
        let reply = call.send(isCancelled: isCancelled)
        // A receiver that has said yes has the alert, whatever became of the rest of its answer.
        guard reply.status != 0 else { return reply.failure }
        return (200..<300).contains(reply.status) ? nil : "it answered \(reply.status)"
    }
}
