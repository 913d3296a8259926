import Foundation
import HangarModel
import HangarRender

/// Decides who may do what, and signs browsers in and out.
struct AccessControl {
    enum Right { case upload, read, addSymbols }

    private static let cookieName: String = "hangar-session"

    let tokens: Tokens

    func require(_ right: Right, of request: HTTPRequest) throws(Refusal) {
        guard !tokens.isEmpty else { return try requireLocal(request) }
        let words: [Substring] = request.headers["authorization"]?.split(separator: " ", maxSplits: 1) ?? []
        let token = words.count == 2 && words[0].lowercased() == "bearer" ? words[1].trimmed : ""
        let isUploader = tokens.isUpload(token)
        if right == .upload && isUploader || tokens.isAdmin(token) || right == .read && isSignedIn(request) { return }
        if isUploader { throw Refusal(403, "the upload token can only upload reports; this needs HANGAR_ADMIN_TOKEN") }
        throw Refusal(
            401, "send \(right == .upload ? "HANGAR_UPLOAD_TOKEN" : "HANGAR_ADMIN_TOKEN") as Authorization: Bearer",
            headers: ["WWW-Authenticate": "Bearer"])
    }

    func isSignedIn(_ request: HTTPRequest) -> Bool {
        request.cookies[Self.cookieName].map { tokens.isValid($0, as: .session, at: .now) } ?? false
    }

    /// `origin` is the collector's address.
    func signInLink(at origin: String) -> String {
        "\(origin)/sign-in?ticket=\(tokens.signed(.ticket, until: .now + Tokens.Voucher.ticket.lifetime) ?? "")"
    }

    /// Answers such a link. One that is too old leads to the front page, which asks for the token.
    func signIn(byLink request: HTTPRequest) -> Response {
        let isValid = tokens.isValid(request.items["ticket"]?.last ?? "", as: .ticket, at: .now)
        return .redirect(to: "/", cookie: isValid ? sessionCookie(for: request) : nil)
    }

    /// Takes the sign-in form, and sends the browser back to the page that showed it.
    func signIn(_ request: HTTPRequest, to site: Site) -> Reception {
        var form: [UInt8] = []
        let take: (UnsafeRawBufferPointer) -> Void = { form += $0 }
        return Reception(take: take) {
            let field = String(decoding: form, as: UTF8.self).split(separator: "&").first {
                $0.hasPrefix("token=")
            }
            let token = field.flatMap {
                String($0.dropFirst("token=".count)).replacing("+", with: " ").removingPercentEncoding
            }
            guard let token, tokens.isAdmin(token.trimmed) else { return Self.signInPage(site, afterWrongToken: true) }
            return .redirect(to: site.address, cookie: sessionCookie(for: request))
        }
    }

    func signOut(_ request: HTTPRequest) -> Response {
        .redirect(to: "/", cookie: isSignedIn(request) ? cookie("", lasting: 0, request) : nil)
    }

    static func signInPage(_ site: Site, afterWrongToken: Bool = false) -> Response {
        var response: Response = .page(site.signIn(afterWrongToken: afterWrongToken), status: 401)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    }

    private func sessionCookie(for request: HTTPRequest) -> String? {
        let lifetime = Tokens.Voucher.session.lifetime
        return tokens.signed(.session, until: .now + lifetime).map { cookie($0, lasting: lifetime, request) }
    }

    /// Lax, so that a link from a chat opens signed in. A session can only read.
    private func cookie(_ value: String, lasting seconds: Timestamp, _ request: HTTPRequest) -> String {
        let isSecure = [request.headers["x-forwarded-proto"], request.headers["origin"]].contains {
            $0?.hasPrefix("https") == true
        }
        return
            "\(Self.cookieName)=\(value); Path=/; Max-Age=\(seconds); HttpOnly; SameSite=Lax\(isSecure ? "; Secure" : "")"
    }

    /// Loopback can still be reached through a proxy, and by any web page in a browser on this machine.
    private func requireLocal(_ request: HTTPRequest) throws(Refusal) {
        let host = request.headers["host"] ?? "localhost"
        let name = host.hasPrefix("[::1]") ? "localhost" : host.prefix { $0 != ":" }.lowercased()
        let isLocal =
            name == "localhost" || name.hasPrefix("127.") && name.allSatisfy { $0.isNumber || $0 == "." }
        let isProxied = ["forwarded", "x-forwarded-for", "x-forwarded-proto"].contains {
            request.headers[$0] != nil
        }
        guard isLocal, !isProxied, request.headers["origin"].map({ $0 == "http://\(host)" }) ?? true else {
            throw Refusal(403, "this collector runs with --open, so it answers only its own machine, as localhost")
        }
    }
}

extension Timestamp {
    static var now: Timestamp { Timestamp(Date().timeIntervalSince1970) }
}
