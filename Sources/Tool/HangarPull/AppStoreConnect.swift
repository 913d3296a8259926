import Foundation
import HangarFormats
import HangarHTTPClient

/// Calls App Store Connect's API, within its rate limit. The token goes to one origin, and into no message.
package final class AppStoreConnect {
    package static let appleOrigin: String = "https://api.appstoreconnect.apple.com"

    /// After a fault that may pass, a request is made again after each of these many seconds, or when the server says.
    private static let pauses: [Int] = [1, 3, 10]
    private static let longestPause: Int = 120
    private static let mostPages: Int = 1000

    /// Is told of each wait, in seconds.
    package var onPause: (Int) -> Void = { _ in }
    private(set) var requests: Int = 0
    private let origin: URLComponents
    private let originName: String
    private let credentials: Credentials
    private var requestsLeftThisHour: Int?

    package init(origin text: String, credentials: Credentials) throws(PullError) {
        // A password in it would be printed, so the URL is not.
        guard let parts = URLComponents(string: text), let host = parts.host, !host.isEmpty, parts.user == nil,
            ["", "/"].contains(parts.path), parts.query == nil,
            parts.scheme == "https" || parts.scheme == "http" && HTTPCall.isLoopback(text)
        else {
            throw PullError(
                "--origin takes https:// and a host. Plain http:// is for loopback only, since it would show the token."
            )
        }
        origin = parts
        originName = text.hasSuffix("/") ? String(text.dropLast()) : text
        self.credentials = credentials
    }

    /// The items of a list, page after page, up to a number. Nil where Apple has no such list yet.
    func list(_ path: String, upTo limit: Int = .max) throws -> (items: [Resource], included: [Resource])? {
        var found: (items: [Resource], included: [Resource]) = ([], [])
        var asked: Set<String> = []
        var seen: Set<String> = []
        var next: String? = path
        while let current = next, found.items.count < limit {
            guard asked.insert(current).inserted, asked.count <= Self.mostPages else {
                throw PullError("\(originName) gave pages that never end.")
            }
            guard let page: Page = try object(at: current) else {
                if asked.count == 1 { return nil }
                throw PullError("\(originName) named a next page that it does not have.")
            }
            found.items += (page.data ?? []).filter { seen.insert($0.id).inserted }
            found.included += page.included ?? []
            next = try page.links?.next.map(ownPath)
        }
        return (Array(found.items.prefix(limit)), found.included)
    }

    func object<Value: Decodable>(at path: String) throws -> Value? {
        guard let body = try json(at: path) else { return nil }
        guard let value = try? JSONDecoder().decode(Value.self, from: Data(body)) else {
            throw PullError("\(originName) answered with JSON that is not App Store Connect's.")
        }
        return value
    }

    /// Nil for a 404, which on these routes means that there is no data yet.
    func json(at path: String, accepting type: String = "application/json") throws -> [UInt8]? {
        var (reply, token) = try send(path, accepting: type)
        for usual in Self.pauses where reply.failure != nil || reply.status == 429 || reply.status >= 500 {
            let seconds = reply.headers["retry-after"].flatMap { Int($0) }.map { max($0, 0) } ?? usual
            guard seconds <= Self.longestPause else { break }
            onPause(seconds)
            Thread.sleep(forTimeInterval: Double(seconds))
            requestsLeftThisHour = nil
            (reply, token) = try send(path, accepting: type)
        }
        if let failure = reply.failure { throw PullError("\(originName) cannot be reached: \(failure).") }
        guard reply.status != 404 else { return nil }
        guard reply.status == 200 else { throw refusal(in: reply, hiding: token) }
        guard reply.body.isJSON else { throw PullError("\(originName) answered with something that is not JSON.") }
        return reply.body
    }

    private func send(_ path: String, accepting type: String) throws -> (HTTPCall.Reply, token: String) {
        guard requestsLeftThisHour != 0 else { throw Self.rateLimitReached }
        let token = try credentials.token(at: Date())
        var call = HTTPCall(originName + path, headers: ["Authorization: Bearer \(token)", "Accept: \(type)"])
        call.timeout = 300
        call.sizeLimit = ReportReader.sizeLimit - (1 << 20)
        let reply = call.send()
        requests += 1
        // As in `user-hour-lim:3500;user-hour-rem:500;`.
        requestsLeftThisHour = reply.headers["x-rate-limit"]?.firstMatch(of: /user-hour-rem:\s*(\d+)/).flatMap {
            Int($0.1)
        }
        return (reply, token)
    }

    private static let rateLimitReached = PullError(
        "this key has used up its requests for the hour, so try again later.", status: 429)

    private func refusal(in reply: HTTPCall.Reply, hiding token: String) -> PullError {
        let error = (try? JSONDecoder().decode(ErrorList.self, from: Data(reply.body)))?.errors.first
        let said = (error?.detail ?? error?.title).map { text in
            " It says: " + token.split(separator: ".").reduce(text) { $0.replacing($1, with: "…") }.prefix(400)
        }
        let reason: String
        switch reply.status {
        case 429: return Self.rateLimitReached
        case 300..<400: reason = "redirects, and the token is sent nowhere else."
        case 401:
            reason =
                switch credentials {
                case .token: "does not take the token. One for apps and builds lasts 20 minutes at most."
                case .key:
                    "does not take the key. Check --key-id, --issuer (a team's key has one, an individual's none) and the clock."
                }
        case 403: reason = "does not let this key or token see that. Check its role and its scope."
        default: reason = "answered \(reply.status)."
        }
        return PullError("\(originName) \(reason)\(said ?? "")", status: reply.status)
    }

    /// The path and query of a link, which must be to the same origin.
    private func ownPath(of link: String) throws(PullError) -> String {
        let port: (URLComponents) -> Int = { $0.port ?? ($0.scheme == "https" ? 443 : 80) }
        guard let parts = URLComponents(string: link), parts.scheme == origin.scheme,
            parts.host?.lowercased() == origin.host?.lowercased(),
            port(parts) == port(origin), parts.percentEncodedPath.hasPrefix("/")
        else {
            throw PullError("\(originName) named a next page on another server, and the token is sent nowhere else.")
        }
        return parts.percentEncodedPath + (parts.percentEncodedQuery.map { "?\($0)" } ?? "")
    }
}
