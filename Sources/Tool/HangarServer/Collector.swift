import Foundation
import HangarAnalysis
import HangarFormats
import HangarModel
import HangarRepository
import HangarStore

/// `hangar serve`: takes reports and symbols over HTTP, and serves what the commands would say of them.
package struct Collector {
    private static let drainTime: Duration = .seconds(20)

    package var limits = Limits()
    /// How many seconds reports are kept for. With nil, they stay.
    package var retention: Timestamp?
    package var ownership = Ownership()

    package var envelopeKeys = EnvelopeKeys()
    package var webhooks: [Webhook] = []
    /// Where Sentry's envelopes are passed on to.
    package var forwarding: DSN?
    package var repository: Repository?
    /// The address at which people reach it, where that is not the one that it listens on.
    package var publicURL: String?
    private let address: ListenAddress
    /// The tokens from the environment, which may be none.
    private let tokens: Tokens
    private let isOpen: Bool

    /// With no tokens it uses the store's own, unless it `isOpen`.
    package init(listen: String, tokens: Tokens, isOpen: Bool) throws {
        address = try ListenAddress(listen)
        self.tokens = tokens
        self.isOpen = isOpen
        guard !isOpen || address.isLoopback else {
            throw StartError("--open is for loopback only, and \(listen) is not loopback.")
        }
        guard !isOpen || tokens.isEmpty && !tokens.hasViewer else {
            throw StartError(
                "--open asks for no token, but one is set. Unset HANGAR_UPLOAD_TOKEN and HANGAR_ADMIN_TOKEN, and any HANGAR_VIEWER_TOKEN."
            )
        }
        guard address.isLoopback || tokens.hasBoth || tokens.isEmpty else {
            throw StartError(
                "\(listen) is not loopback, so set both HANGAR_UPLOAD_TOKEN and HANGAR_ADMIN_TOKEN, or neither.")
        }
        guard !tokens.areSame else {
            throw StartError("HANGAR_UPLOAD_TOKEN ships inside apps, so it must differ from HANGAR_ADMIN_TOKEN.")
        }
        try tokens.requireOwnViewer()
    }

    /// Serves until SIGTERM or SIGINT, and then lets the requests under way end. `ready` gets the address.
    package func run(
        openStore: @escaping @Sendable () throws -> any Store, say: @escaping @Sendable (String) -> Void,
        ready: (_ url: String) -> Void
    ) throws {
        let log = Log(say)
        let counters = Locked(Counters())
        let (listener, url) = try address.listen()
        let store = try openStore()
        let (tokens, notes) = try access(to: store, at: url)
        let installKey = try store.installKey()
        let commits = GroupCommit(to: store, counters: counters, log: log)
        let largeJobs = LargeJobs()
        let runner = QueryRunner(openStore: openStore, ownership: ownership, repository: repository, log: log)
        let status = StatusCache(runner: runner)
        let accessControl = AccessControl(tokens: tokens)
        let uploads = ReportUploads(
            commits: commits, limits: limits, counters: counters, envelopeKeys: envelopeKeys, installKey: installKey,
            largeJobs: largeJobs)
        let forwarder = forwarding.map {
            Forwarder(to: $0, unpackedLimit: limits.unpacked, counters: counters, log: log)
        }
        let chunks = ChunkFolder(sizeLimit: limits.symbols)
        let router = Router(
            accessControl: accessControl, uploads: uploads,
            sentry: SentryRoutes(
                accessControl: accessControl, uploads: uploads, forwarder: forwarder,
                symbols: ChunkedSymbols(chunks: chunks, openStore: openStore, counters: counters, log: log),
                publicURL: publicURL),
            views: Views(runner: runner, status: status, publicURL: publicURL, needsToken: !tokens.isEmpty),
            openStore: openStore,
            limits: limits,
            counters: counters, log: log)
        let stop = DispatchSemaphore(value: 0)
        let signals = [SIGTERM, SIGINT].map { number in
            signal(number, SIG_IGN)
            let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
            source.setEventHandler { stop.signal() }
            source.resume()
            return source
        }
        defer { for source in signals { source.cancel() } }
        let daemon = try Daemon(listener: listener, limits: limits, counters: counters, admit: router.admit)
        let housekeeping = Housekeeping(
            openStore: openStore, retention: retention, ownership: ownership, largeJobs: largeJobs, chunks: chunks,
            counters: counters, log: log)
        let stopHousekeeping = DispatchSemaphore(value: 0)
        let chores = DispatchGroup()
        DispatchQueue.global().async(group: chores) { housekeeping.run(until: stopHousekeeping) }
        let alerting = Alerting(
            webhooks: webhooks, origin: publicURL ?? Self.localOrigin(of: url), status: status, openStore: openStore,
            counters: counters, log: log)
        alerting.start()
        forwarder?.start()
        notes.forEach(say)
        ready(url)
        while stop.wait(timeout: .now() + 0.5) == .timedOut { daemon.dropSlowClients() }
        say("Stopping.")
        stopHousekeeping.signal()
        daemon.drain(within: Self.drainTime)
        forwarder?.stop()
        alerting.stop()
        status.stop()
        chores.wait()
        commits.checkpoint()
    }

    /// The tokens to ask for, and what the user should know of them. No token is ever printed, since logs are kept.
    private func access(to store: any Store, at url: String) throws -> (tokens: Tokens, notes: [String]) {
        guard tokens.isEmpty, !isOpen else { return (tokens, [warning].compactMap(\.self)) }
        let fresh = CollectorTokens.random()
        let kept = try store.keep(fresh)
        let own = tokens.adding(upload: kept.upload, admin: kept.admin)
        try own.requireOwnViewer()
        guard !own.areSame else { throw StartError("the two tokens in \(store.placeOfTokens) must differ.") }
        let link = AccessControl(tokens: own).signInLink(at: publicURL ?? Self.localOrigin(of: url))
        let place =
            "\(kept == fresh ? "Made an upload token and an admin token. They are" : "The tokens are") in \(store.placeOfTokens)"
        return (own, [place, "This link signs a browser in, for the next hour: \(link)"])
    }

    private static func localOrigin(of url: String) -> String {
        url.replacing("//0.0.0.0:", with: "//localhost:").replacing("//[::]:", with: "//localhost:")
    }

    private var warning: String? {
        if isOpen {
            return "warning: with --open, whoever reaches this port can upload and read, also through a proxy."
        }
        if !tokens.hasBoth { return "warning: only one token is set. Whatever needs the other is refused." }
        return tokens.hasShortAdmin
            ? "warning: HANGAR_ADMIN_TOKEN is short enough to guess. Try: openssl rand -hex 32" : nil
    }
}
