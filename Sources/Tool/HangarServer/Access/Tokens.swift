import Foundation
import HangarDigests
import HangarModel

/// The two secrets, and the browser sessions that the admin's vouches for.
package struct Tokens: Sendable {
    /// What the admin token can sign. One kind never passes for the other.
    enum Voucher: String {
        /// A browser's cookie.
        case session
        /// Part of a link, which a browser trades for a session.
        case ticket

        var lifetime: Timestamp { self == .session ? 7 * 86400 : 3600 }
    }

    private let upload: [UInt8]?
    private let admin: [UInt8]?

    var isEmpty: Bool { upload == nil && admin == nil }
    var hasBoth: Bool { upload != nil && admin != nil }
    var areSame: Bool { hasBoth && upload == admin }
    let hasShortAdmin: Bool

    /// Only digests are kept. They have one length, so comparing them tells nothing of a token's.
    package init(upload: String?, admin: String?) {
        let given = [upload, admin].map { $0?.trimmed }.map { $0 == "" ? nil : $0 }
        self.upload = given[0].map { SHA256.digest(Array($0.utf8)) }
        self.admin = given[1].map { SHA256.digest(Array($0.utf8)) }
        hasShortAdmin = given[1].map { $0.utf8.count < 16 } ?? false
    }

    func isUpload(_ token: String) -> Bool { Self.areEqual(upload, SHA256.digest(Array(token.utf8))) }

    func isAdmin(_ token: String) -> Bool { Self.areEqual(admin, SHA256.digest(Array(token.utf8))) }

    /// Its end, signed by HMAC-SHA-256. So it holds on every collector with this token, and on none once that changes.
    func signed(_ voucher: Voucher, until end: Timestamp) -> String? {
        guard let admin else { return nil }
        let code = SHA256.hmac(Array("\(voucher.rawValue) until \(end)".utf8), key: admin)
        return "\(end)." + code.map { String(format: "%02x", $0) }.joined()
    }

    func isValid(_ text: String, as voucher: Voucher, at now: Timestamp) -> Bool {
        guard let end = Timestamp(text.prefix { $0 != "." }), end > now else { return false }
        return Self.areEqual(signed(voucher, until: end).map { Array($0.utf8) }, Array(text.utf8))
    }

    private static func areEqual(_ known: [UInt8]?, _ offered: [UInt8]) -> Bool {
        known.map { SHA256.areEqual($0, offered) } ?? false
    }
}
