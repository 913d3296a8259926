import Foundation
import HangarAnswers
import HangarModel
import HangarRender
import HangarRepository
import HangarServer

extension Command {
    static let serve = Command(
        name: "serve", operands: "[--listen HOST:PORT]",
        summary: "Collect reports over HTTP, and serve the pages live.",
        details: "Apps upload with HANGAR_UPLOAD_TOKEN, which reads nothing. HANGAR_ADMIN_TOKEN does everything, and "
            + "HANGAR_VIEWER_TOKEN only reads. With neither of the first two set, it makes both, keeps them with the store, and prints a link that "
            + "signs in. It speaks plain HTTP, so put a proxy with TLS before it. SIGTERM lets the requests under way end.",
        options: [
            .listen, .store, .open, .webhook, .forward, .publicURL, .repo, .retention, .maxUpload, .maxRate,
            .maxConnections,
            .timeout,
        ] + Option.ownership + Option.envelopeKeys,
        examples: ["hangar serve", "hangar serve --store /var/lib/hangar --retention 90d"]
    ) { arguments in
        guard arguments.operands.isEmpty else {
            throw Failure("serve takes no paths: hangar ingest adds files to its store.")
        }
        let environment = ProcessInfo.processInfo.environment
        var collector = try Collector(
            listen: arguments[.listen].last ?? "127.0.0.1:8470",
            tokens: Tokens(
                upload: environment["HANGAR_UPLOAD_TOKEN"], admin: environment["HANGAR_ADMIN_TOKEN"],
                viewer: environment["HANGAR_VIEWER_TOKEN"]),
            isOpen: arguments.has(.open))
        collector.ownership = arguments.parameters().ownership
        collector.envelopeKeys = arguments.envelopeKeys
        collector.repository = try arguments[.repo].last.map(Repository.init)
        collector.webhooks = try Set(arguments[.webhook]).sorted().map(Webhook.init)
        collector.forwarding = try arguments[.forward].last.map(DSN.init)
        collector.publicURL = try arguments[.publicURL].last.map { text in
            if let origin = text.wholeMatch(of: /(https?:\/\/[A-Za-z0-9.:\[\]_-]+)\/?/) { return String(origin.1) }
            throw Failure(
                "--public-url takes a scheme and a host, such as https://hangar.example.com; not \"\(text)\".")
        }
        collector.retention = try arguments[.retention].last.map { text in
            if let age = Parameters.seconds(inAge: text), age > 0 { return age }
            throw Failure("--retention takes an age, such as 36h, 90d or 12w; not \"\(text)\".")
        }
        if let size = try arguments.number(.maxUpload, upTo: 256) { collector.limits.upload = size << 20 }
        if let rate = try arguments.number(.maxRate, upTo: 1_000_000) { collector.limits.uploadsPerSecond = rate }
        if let count = try arguments.number(.maxConnections, upTo: 10_000) { collector.limits.connections = count }
        if let seconds = try arguments.number(.timeout, upTo: 3600) { collector.limits.timeout = .seconds(seconds) }
        // Only here, so that a store that goes missing later is an error, and not a new empty one.
        _ = try arguments.store(creating: true)
        try collector.run(
            openStore: { try arguments.store(creating: false) }, say: { Console.write($0.printable + "\n") }
        ) { url in
            try? Output().finish("Listening on \(url)\n")
        }
        return .done
    }
}

extension Option {
    fileprivate static let listen = Option(
        name: "listen", value: "HOST:PORT", help: "127.0.0.1:8470 unless set. Port 0 takes a free one.")
    fileprivate static let open = Option(
        name: "open", help: "Ask for no token. Only on loopback, and never behind a proxy.")
    fileprivate static let webhook = Option(
        name: "webhook", value: "URL", help: "Post each new finding there once, in a form that Slack shows. Repeats.")
    fileprivate static let forward = Option(
        name: "forward", value: "DSN",
        help: "Pass each of Sentry's envelopes on to this DSN, for a team that keeps Sentry.")
    fileprivate static let publicURL = Option(
        name: "public-url", value: "URL", help: "Where people reach the collector, for the links in alerts.")
    fileprivate static let retention = Option(
        name: "retention", value: "AGE", help: "Remove reports older than this, such as 90d, each day.")
    fileprivate static let maxUpload = Option(
        name: "max-upload", value: "MB",
        help: "The largest upload of reports: 16 unless set. It may unpack to four times that.")
    fileprivate static let maxRate = Option(
        name: "max-rate", value: "N", help: "Uploads a second, from all clients: 10000 unless set.")
    fileprivate static let maxConnections = Option(
        name: "max-connections", value: "N", help: "Open connections: 512 unless set.")
    fileprivate static let timeout = Option(
        name: "timeout", value: "SECONDS", help: "How long a client may stall: 30 unless set.")
}
