import HangarAnalysis
import HangarModel
import HangarRender
import HangarStore

/// Decides from its headers what becomes of a request, before any of its body is read.
struct Router: Sendable {
    let accessControl: AccessControl
    let uploads: ReportUploads
    let sentry: SentryRoutes
    let views: Views
    let openStore: @Sendable () throws -> any Store
    let limits: Limits
    let counters: Locked<Counters>
    let log: Log

    @Sendable
    func admit(_ request: HTTPRequest) throws -> Reception {
        switch request.path {
        case "/healthz":
            try request.expect("GET")
            return Reception { Response(headers: ["Content-Type": "text/plain"], body: "ok\n") }
        case "/v1/reports":
            try request.expect("POST")
            try accessControl.requireUploader(request, key: request.isMultipart ? request.items["token"]?.last : nil)
            return try uploads.reception(of: request)
        case BatchReply.path:
            try request.expect("POST")
            try accessControl.require(.upload, of: request)
            return try uploads.batchReception(isFromAdmin: accessControl.isAdmin(request))
        case JobRequest.path:
            try request.expect("POST")
            // A cookie will not do, so that no other site can have a browser send one.
            var withoutCookies = request
            withoutCookies.cookies = [:]
            try accessControl.require(.read, of: withoutCookies)
            return .collecting(upTo: 1 << 20) { body in
                let asked = try body.decoded(as: JobRequest.self)
                if asked.job.subject == .mark { try accessControl.require(.change, of: request) }
                defer { if asked.job.subject == .mark { counters.with { $0.marks += 1 } } }
                return try Jobs(runner: views.runner).answer(asked)
            }
        case "/v1/symbols":
            try request.expect("PUT")
            try accessControl.require(.change, of: request)
            let upload = try SymbolUpload(
                name: request.items["name"]?.last ?? "upload", commit: request.items["commit"]?.last,
                release: request.itemsWithPlusses["release"]?.last, log: log)
            return Reception(limit: limits.symbols, take: upload.append) {
                defer { counters.with { $0.symbolUploads += 1 } }
                return try upload.finish(in: openStore)
            }
        case "/metrics":
            return try reading(request) {
                try views.metrics(items: request.itemsWithPlusses, counters: counters.with(\.self))
            }
        case "/sign-in":
            try request.expect("GET")
            return Reception { accessControl.signIn(byLink: request) }
        case "/sign-out":
            try request.expect("POST")
            return Reception { accessControl.signOut(request) }
        default:
            if let route = SentryRoute(request.path) { return try sentry.admit(request, at: route) }
            let marking = Marking(runner: views.runner, accessControl: accessControl, counters: counters)
            if let id = Marking.id(in: request.path, under: View.cause.jsonPath) {
                try request.expect("POST")
                return try marking.fromScript(request, id: id)
            }
            if let id = Marking.id(in: request.path, under: View.cause.pagePath) {
                try request.expect("POST")
                return marking.fromPage(request, id: id)
            }
            if let (view, id) = View.at(request.path, among: \.jsonPath) {
                return try reading(request) {
                    try views.json(Site(view: view, id: id, items: request.itemsWithPlusses))
                }
            }
            guard let (view, id) = View.at(request.path, among: \.pagePath) else {
                throw Refusal(404, "there is no such route")
            }
            return try page(Site(view: view, id: id, items: request.itemsWithPlusses), request)
        }
    }

    private func reading(_ request: HTTPRequest, answer: @escaping () throws -> Response) throws -> Reception {
        try request.expect("GET")
        try accessControl.require(.read, of: request)
        return Reception(answer: answer)
    }

    private func page(_ site: Site, _ request: HTTPRequest) throws -> Reception {
        if request.method == "POST", request.headers["authorization"] == nil, !accessControl.tokens.isEmpty {
            return accessControl.signIn(request, to: site)
        }
        do {
            return try reading(request) {
                var site = site
                site.offersSignOut = accessControl.isSignedIn(request)
                site.formKey = accessControl.formKey(for: request)
                return views.page(site, origin: request.origin)
            }
        } catch let refusal as Refusal where refusal.status == 401 {
            return Reception { AccessControl.signInPage(site) }
        }
    }
}

extension HTTPRequest {
    /// The collector's address as this client reached it. It goes into commands to copy, so only a plain host is taken.
    var origin: String {
        let host = headers["host"].flatMap { $0.wholeMatch(of: /[A-Za-z0-9.:\[\]_-]+/) == nil ? nil : $0 }
        return "\(headers["x-forwarded-proto"] == "https" ? "https" : "http")://\(host ?? "localhost")"
    }

    /// libmicrohttpd leaves the body out of an answer to HEAD.
    func expect(_ wanted: String) throws(Refusal) {
        guard method != wanted, (method, wanted) != ("HEAD", "GET") else { return }
        throw Refusal(405, "this route takes \(wanted)", headers: ["Allow": wanted == "GET" ? "GET, HEAD" : wanted])
    }
}
