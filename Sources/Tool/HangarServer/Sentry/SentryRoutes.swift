import Foundation
import HangarRender

/// The addresses that Sentry's SDKs and `sentry-cli` call. A collector has one store, so it ignores the names of projects and
/// organisations in them.
enum SentryRoute: Equatable {
    case envelope, chunks, assembly

    init?(_ path: String) {
        guard path.contains("/api/") else { return nil }
        let names = path.split(separator: "/")
        // A DSN may have a path before its project.
        if names.last == "envelope", names.dropLast(2).last == "api" {
            self = .envelope
        } else if names.count == 5, names.starts(with: ["api", "0", "organizations"]), names.last == "chunk-upload" {
            self = .chunks
        } else if names.starts(with: ["api", "0", "projects"]), names.dropFirst(5) == ["files", "difs", "assemble"] {
            self = .assembly
        } else {
            return nil
        }
    }
}

/// Lets in the requests to a `SentryRoute`.
struct SentryRoutes: Sendable {
    /// An SDK stops sending these for an hour at a time. Errors, their attachments and sessions go on.
    private static let unwantedCategories: [String] = [
        "transaction", "span", "profile", "profile_chunk", "profile_chunk_ui", "replay", "log_item", "log_byte",
        "metric_bucket",
        "trace_metric", "monitor", "feedback",
    ]

    let accessControl: AccessControl
    let uploads: ReportUploads
    let forwarder: Forwarder?
    let symbols: ChunkedSymbols
    let publicURL: String?

    func admit(_ request: HTTPRequest, at route: SentryRoute) throws -> Reception {
        guard route != .envelope else { return try envelope(request) }
        try accessControl.require(.change, of: request)
        if route == .chunks, request.method == "GET" {
            // sentry-cli takes a path as under the address that it was given, which no proxy can confuse.
            let takesPath = request.headers["user-agent"]?.hasPrefix("sentry-cli/") == true
            let path = "/organizations/hangar/chunk-upload/"
            return Reception {
                try symbols.options(url: takesPath ? path : "\(publicURL ?? request.origin)/api/0\(path)")
            }
        }
        try request.expect("POST")
        return .collecting(upTo: ChunkedSymbols.bodyLimit) { body in
            route == .chunks ? try symbols.keep(request.parts(of: body)) : try symbols.assemble(body)
        }
    }

    private func envelope(_ request: HTTPRequest) throws(Refusal) -> Reception {
        try request.expect("POST")
        let auth = request.headers["x-sentry-auth"] ?? ""
        let key = Self.value(of: "sentry_key", in: auth) ?? request.items["sentry_key"]?.last
        do { try accessControl.requireUploader(request, key: key) } catch  where error.status == 401 {
            throw Refusal(401, "the DSN's key must be HANGAR_UPLOAD_TOKEN")
        }
        guard [nil, "gzip", "identity"].contains(request.headers["content-encoding"]?.lowercased()) else {
            throw Refusal(415, "send the envelope plain, or in gzip")
        }
        return try uploads.reception { body in
            guard let header = EnvelopeHeader(of: body) else {
                throw Refusal(400, "the body is not one of Sentry's envelopes")
            }
            let inputs = try uploads.store(body, from: nil)
            // Sentry may make something of what Hangar cannot.
            forwarder?.add(body, client: Self.value(of: "sentry_client", in: auth))
            guard inputs.read > 0 || inputs.rejected.isEmpty else { throw Refusal(forWantOfReportsIn: inputs) }
            var response = Response.json(.object(header.eventID.map { [("id", .string($0))] } ?? []))
            if forwarder == nil {
                response.headers["X-Sentry-Rate-Limits"] =
                    "3600:\(Self.unwantedCategories.joined(separator: ";")):organization"
            }
            return response
        }
    }

    /// From `Sentry sentry_version=7, sentry_key=…`, in any order and with any spaces.
    private static func value(of name: String, in auth: String) -> String? {
        let pairs = auth.split { $0 == "," || $0 == " " }
        return pairs.first { $0.hasPrefix(name + "=") }.map { String($0.dropFirst(name.count + 1)) }
    }
}
