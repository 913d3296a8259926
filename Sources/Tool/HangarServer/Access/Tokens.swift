import Foundation
import HangarDigests
import HangarModel

/// The secrets, and the browser sessions that they vouch for.
package struct Tokens: Sendable {
    /// What a token can sign. One kind never passes for another.
    enum Voucher: String, CaseIterable {
        /// The cookies of browsers: one that came by a link and only reads, one that gave the viewer token, and one that gave
        /// the admin token.
        case session, viewerSession, adminSession
        /// Part of a link, which a browser trades for a session.
        case ticket

        var lifetime: Timestamp { self == .ticket ? 3600 : 7 * 86400 }
    }

    private let upload: [UInt8]?
    private let admin: [UInt8]?
    private var viewer: [UInt8]?

    /// Whether it has neither of the two that a collector needs.
    var isEmpty: Bool { upload == nil && admin == nil }
    var hasBoth: Bool { upload != nil && admin != nil }
    var areSame: Bool { hasBoth && upload == admin }
    var hasViewer: Bool { viewer != nil }
    let hasShortAdmin: Bool

    /// Only digests are kept. They have one length, so comparing them tells nothing of a token's.
    package init(upload: String?, admin: String?, viewer: String? = nil) {
        self.upload = Self.unlessBlank(upload).map(Self.digest)
        self.admin = Self.unlessBlank(admin).map(Self.digest)
        self.viewer = Self.unlessBlank(viewer).map(Self.digest)
        hasShortAdmin = Self.unlessBlank(admin).map { $0.utf8.count < 16 } ?? false
    }

    /// A store's own two, beside this viewer token.
    func adding(upload: String, admin: String) -> Tokens {
        var tokens = Tokens(upload: upload, admin: admin)
        tokens.viewer = viewer
        return tokens
    }

    func requireOwnViewer() throws {
        guard hasViewer, viewer == upload || viewer == admin else { return }
        throw StartError("HANGAR_VIEWER_TOKEN must differ from the upload token and the admin token.")
    }

    func isUpload(_ token: String) -> Bool { Self.areEqual(upload, Self.digest(of: token)) }
    func isAdmin(_ token: String) -> Bool { Self.areEqual(admin, Self.digest(of: token)) }
    func isViewer(_ token: String) -> Bool { Self.areEqual(viewer, Self.digest(of: token)) }

    /// What the forms of one admin's session send back. Another site cannot read it, and so cannot fill them in.
    func formKey(forSession cookie: String) -> String {
        Self.signature(of: "form of \(cookie)", key: admin ?? [])
    }

    func isFormKey(_ text: String, forSession cookie: String) -> Bool {
        Self.areEqual(Array(formKey(forSession: cookie).utf8), Array(text.utf8))
    }

    /// A voucher is its expiry with a signature, so it holds on every collector with this token, and on none once that changes.
    func signed(_ voucher: Voucher, until end: Timestamp) -> String? {
        guard let key = voucher == .viewerSession ? viewer : admin else { return nil }
        return "\(end)." + Self.signature(of: "\(voucher.rawValue) until \(end)", key: key)
    }

    func isValid(_ text: String, as voucher: Voucher, at now: Timestamp) -> Bool {
        guard let end = Timestamp(text.prefix { $0 != "." }), end > now else { return false }
        return Self.areEqual(signed(voucher, until: end).map { Array($0.utf8) }, Array(text.utf8))
    }

    private static func unlessBlank(_ token: String?) -> String? {
        guard let trimmed = token?.trimmed, !trimmed.isEmpty else { return nil }
        return trimmed
    }

    private static func digest(of token: String) -> [UInt8] { SHA256.digest(Array(token.utf8)) }

    /// HMAC-SHA-256, in hex digits.
    private static func signature(of text: String, key: [UInt8]) -> String {
        SHA256.hmac(Array(text.utf8), key: key).map { String(format: "%02x", $0) }.joined()
    }

    private static func areEqual(_ known: [UInt8]?, _ offered: [UInt8]) -> Bool {
        known.map { SHA256.areEqual($0, offered) } ?? false
    }
}
