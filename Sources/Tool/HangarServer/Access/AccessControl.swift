import Foundation
import HangarModel
import HangarRender

/// Decides who may do what, and signs browsers in and out.
///
/// A browser signs in with the viewer token or the admin token, and gets a cookie. Only after the admin token can it
/// mark a cause, and only by a form that holds a key of its own session, which no other site can read. The cookie is
/// `HttpOnly`, `SameSite=Lax` and, over HTTPS, `Secure`. It lasts 7 days and does not hold the token. Signing out
/// removes it from that browser; changing the token ends its sessions.
///
/// Tokens are compared in constant time, and requests are not logged. No path or address inside a report is opened, and
/// no name in an archive is written to.
struct AccessControl {
    /// To change is to add symbols or to mark a cause.
    enum Right { case upload, read, change }

    private static let cookieName: String = "hangar-session"

    let tokens: Tokens

    func require(_ right: Right, of request: HTTPRequest) throws(Refusal) {
        guard !tokens.isEmpty else { return try requireLocal(request) }
        let token = request.bearerToken
        let isUploader = tokens.isUpload(token)
        let isViewer = tokens.isViewer(token)
        if right == .upload, isUploader { return }
        if tokens.isAdmin(token) { return }
        if right == .read, isViewer || isSignedIn(request) { return }
        if isUploader { throw Refusal(403, "the upload token can only upload reports; this needs HANGAR_ADMIN_TOKEN") }
        if isViewer { throw Refusal(403, "the viewer token can only read; this needs HANGAR_ADMIN_TOKEN") }
        var wanted = right == .upload ? "HANGAR_UPLOAD_TOKEN" : "HANGAR_ADMIN_TOKEN"
        if right == .read { wanted = "HANGAR_VIEWER_TOKEN or " + wanted }
        throw Refusal(401, "send \(wanted) as Authorization: Bearer", headers: ["WWW-Authenticate": "Bearer"])
    }

    /// For a reporter that cannot set `Authorization`, and sends the upload token as `key` instead.
    func requireUploader(_ request: HTTPRequest, key: String?) throws(Refusal) {
        guard let key, tokens.isUpload(key) else { return try require(.upload, of: request) }
    }

    func isAdmin(_ request: HTTPRequest) -> Bool { tokens.isEmpty || tokens.isAdmin(request.bearerToken) }

    func isSignedIn(_ request: HTTPRequest) -> Bool { session(of: request) != nil }

    private func session(of request: HTTPRequest) -> Tokens.Voucher? {
        guard let cookie = request.cookies[Self.cookieName] else { return nil }
        return Tokens.Voucher.allCases.first { $0 != .ticket && tokens.isValid(cookie, as: $0, at: .now) }
    }

    /// Nil for a browser that may change nothing.
    func formKey(for request: HTTPRequest) -> String? {
        guard !tokens.isEmpty else { return "" }
        return session(of: request) == .adminSession ? request.cookies[Self.cookieName].map(tokens.formKey) : nil
    }

    /// Passes a form that an admin's browser sent from one of this collector's own pages.
    func requireOwnForm(_ request: HTTPRequest, key: String) throws(Refusal) {
        guard request.headers["sec-fetch-site"] ?? "same-origin" == "same-origin" else {
            throw Refusal(403, "that form came from another site.")
        }
        guard !tokens.isEmpty else { return try requireLocal(request) }
        guard session(of: request) == .adminSession,
            tokens.isFormKey(key, forSession: request.cookies[Self.cookieName] ?? "")
        else {
            throw Refusal(
                403, "marking needs a browser that signed in with the admin token. Open the cause's page again.")
        }
    }

    /// `origin` is the collector's address.
    func signInLink(at origin: String) -> String {
        "\(origin)/sign-in?ticket=\(tokens.signed(.ticket, until: .now + Tokens.Voucher.ticket.lifetime) ?? "")"
    }

    /// Answers a `signInLink`. One that is too old leads to the front page, which asks for the token.
    func signIn(byLink request: HTTPRequest) -> Response {
        let isValid = tokens.isValid(request.items["ticket"]?.last ?? "", as: .ticket, at: .now)
        return .redirect(to: "/", cookie: isValid ? cookie(of: .session, for: request) : nil)
    }

    /// Takes the sign-in form, and sends the browser back to the page that showed it.
    func signIn(_ request: HTTPRequest, to site: Site) -> Reception {
        .collecting { form in
            let token = form.formFields["token"]?.trimmed ?? ""
            guard tokens.isAdmin(token) || tokens.isViewer(token) else {
                return Self.signInPage(site, afterWrongToken: true)
            }
            return .redirect(
                to: site.address,
                cookie: cookie(of: tokens.isAdmin(token) ? .adminSession : .viewerSession, for: request))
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

    private func cookie(of session: Tokens.Voucher, for request: HTTPRequest) -> String? {
        tokens.signed(session, until: .now + session.lifetime).map { cookie($0, lasting: session.lifetime, request) }
    }

    /// Lax, so that a link from a chat opens signed in. By itself, a cookie only reads.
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

extension HTTPRequest {
    fileprivate var bearerToken: String {
        let words = headers["authorization"]?.split(separator: " ", maxSplits: 1) ?? []
        return words.count == 2 && words[0].lowercased() == "bearer" ? words[1].trimmed : ""
    }
}

extension Timestamp {
    static var now: Timestamp { Timestamp(Date().timeIntervalSince1970) }
}
