import Foundation
import HangarAnalysis
import HangarDigests
import HangarModel
import HangarStore

// Several collectors may share a store, and each finding is to be sent once. A collector that has something to send first
// writes that it is taking a turn, and then reads the others' turns. If it sees one that is not over, it gives its own up
// and tries later. Of two that start together, at least one sees the other, so no store needs a lock for this.

/// What one webhook has been told, as a store keeps it.
struct AlertLedger {
    /// A finding as it is known again later. An incident's dates can move as more days come.
    struct Identity: Equatable {
        /// Of the webhook and the finding together.
        let digest: Int64
        let days: ClosedRange<Day>

        init(digest: Int64, days: ClosedRange<Day>) {
            self.digest = digest
            self.days = days
        }

        /// A rise in crashes is one finding, whether diagnostics or metrics showed it, and whichever exit reason leads.
        init(_ finding: Finding, for webhook: Webhook) {
            let release = finding.releases?.candidate
            let isOfCause = [.newCause, .returned, .fixConfirmed].contains(finding.shape)
            let subject =
                isOfCause
                ? finding.standing?.mark.id ?? finding.suspects.first?.cause.id
                : finding.kind?.rawValue ?? finding.measure?.name
            let parts = [
                finding.standing.map { "\($0.state) \($0.mark.time)" }
                    ?? (isOfCause ? "cause" : finding.shape.rawValue), finding.owner.app,
                finding.owner.channel.rawValue,
                release?.version, release?.build, subject,
                isOfCause ? finding.kind?.rawValue : finding.incident?.slice?.value,
            ]
            let bytes = webhook.digest + parts.map { $0 ?? "" }.joined(separator: "\0").utf8
            digest = SHA256.digest(bytes).prefix(8).reduce(0) { $0 << 8 | Int64($1) }
            days = finding.incident?.days ?? 0...0
        }

        /// An incident that begins after the last day of one that was sent is another, even if that one goes on.
        func isSame(as sent: Identity) -> Bool {
            digest == sent.digest && days.lowerBound <= max(sent.days.upperBound, sent.days.lowerBound + 2)
                && days.upperBound >= sent.days.lowerBound - 2
        }
    }

    /// A turn is for one call, and lapses after this many seconds if its collector has died.
    private static let turnLength: Int64 = 3 * Int64(Webhook.timeout)

    let store: any Store
    let webhook: Webhook

    func sent() throws -> [Identity] {
        try store.settings(named: .sentAlert).map { setting in
            let (digest, first, last) = try setting.value.withUnsafeBytes { bytes in
                try Unpacker.unpack(bytes) { ($0.word(), $0.word(), $0.word()) }
            }
            return Identity(digest: digest, days: first...max(first, last))
        }
    }

    func noteSent(_ identity: Identity) throws {
        let value = Packer.pack { packer in
            packer.word(identity.digest)
            packer.word(identity.days.lowerBound)
            packer.word(identity.days.upperBound)
        }
        try store.keep(Setting(rank: Self.now, value: value), named: .sentAlert)
    }

    /// Runs `body` unless another collector is calling this webhook, and returns nil then. A turn's end is written as
    /// its start with one more byte.
    func inTurn<Result>(_ body: () throws -> Result) throws -> Result? {
        let turn = webhook.digest + (0..<8).map { _ in UInt8.random(in: 0...255) }
        let start = Self.now
        try store.keep(Setting(rank: start, value: turn), named: .alertTurn)
        defer { try? store.keep(Setting(rank: max(Self.now, start + 1), value: turn + [0]), named: .alertTurn) }

        let recent = Set(
            try store.settings(named: .alertTurn, fromRank: start - Self.turnLength * 1_000_000_000).map(\.value))
        let isTaken = recent.contains { other in
            other != turn && other.count == turn.count && other.starts(with: webhook.digest)
                && !recent.contains(other + [0])
        }
        return isTaken ? nil : try body()
    }

    /// In nanoseconds. The lowest digits are random, so that two collectors' rows never have one rank.
    private static var now: Int64 { Int64(Date().timeIntervalSince1970 * 1e3) * 1_000_000 + .random(in: 0..<1_000_000) }
}
