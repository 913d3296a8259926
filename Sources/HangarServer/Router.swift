import HangarAnalysis
import HangarModel
import HangarRender
import HangarStore

/// Decides from its headers what becomes of a request, before any of its body is read.
struct Router: Sendable {
    let gate: Gate
    let uploads: ReportUploads
    let library: Library
    let openStore: @Sendable () throws -> any Store
    let limits: Limits
    let counters: Locked<Counters>
    let log: Log

    @Sendable
    func admit(_ request: Request) throws -> Reception {
        switch request.path {
        case "/healthz":
            try request.expect("GET")
            return Reception { Response(headers: ["Content-Type": "text/plain"], body: "ok\n") }
        case "/v1/reports":
            try request.expect("POST")
            try gate.require(.upload, of: request)
            return try uploads.reception()
        case "/v1/symbols":
            try request.expect("PUT")
            try gate.require(.addSymbols, of: request)
            let upload: SymbolUpload = try SymbolUpload(name: request.items["name"]?.last ?? "upload", log: log)
            return Reception(limit: limits.symbols, take: upload.append) { try upload.finish(in: openStore) }
        case "/metrics":
            return try reading(request) { try metrics(matching: Question(.symbols, items: request.items).filter()) }
        case "/v1/report": return try json(.report, request)
        case "/v1/compare": return try json(.comparison, request)
        case "/v1/symbols/missing": return try json(.symbols, request)
        case let path where path.hasPrefix("/v1/causes/"):
            return try json(.cause(String(path.dropFirst("/v1/causes/".count))), request)
        case "/sign-in":
            try request.expect("GET")
            return Reception { gate.signIn(byLink: request) }
        case "/sign-out":
            try request.expect("POST")
            return Reception { gate.signOut(request) }
        default:
            guard let view = Site.View(path: request.path) else { throw Refusal(404, "there is no such route") }
            return try page(Question(view, items: request.items), request)
        }
    }

    private func reading(_ request: Request, answer: @escaping () throws -> Response) throws -> Reception {
        try request.expect("GET")
        try gate.require(.read, of: request)
        return Reception(answer: answer)
    }

    private func json(_ view: Site.View, _ request: Request) throws -> Reception {
        try reading(request) { try Question(view, items: request.items).answer(from: library) { .json($0.json()) } }
    }

    private func page(_ question: Question, _ request: Request) throws -> Reception {
        let site: Site = Site(view: question.view, items: question.items)
        if request.method == "POST", request.headers["authorization"] == nil, !gate.tokens.isEmpty {
            return gate.signIn(request, to: site)
        }
        do {
            return try reading(request) {
                Pages(library: library).response(to: question, isSignedIn: gate.isSignedIn(request))
            }
        } catch let refusal as Refusal where refusal.status == 401 {
            return Reception { Gate.signInPage(site) }
        }
    }

    /// The collector's own figures matter most when the store is down, so they do not depend on it.
    private func metrics(matching filter: Filter) -> Response {
        let releases: [ReleaseSummary]? = try? library.releases(matching: filter)
        var page: Exposition = counters.with(\.self).exposition
        page.add("store_readable", .gauge, "Whether the releases' figures could be read.", releases == nil ? 0 : 1)
        if let releases { page.add(releases: releases) }
        return Response(headers: ["Content-Type": "text/plain; version=0.0.4; charset=utf-8"], body: page.text)
    }
}

extension Request {
    /// libmicrohttpd leaves the body out of an answer to HEAD.
    fileprivate func expect(_ wanted: String) throws(Refusal) {
        guard method != wanted, (method, wanted) != ("HEAD", "GET") else { return }
        throw Refusal(405, "this route takes \(wanted)", headers: ["Allow": wanted == "GET" ? "GET, HEAD" : wanted])
    }
}
