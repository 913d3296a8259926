import Foundation
import HangarDigests

/// What signs in to App Store Connect.
package enum Credentials {
    /// A team's key has an issuer, and an individual's has none.
    case key(SigningKey, id: String, issuer: String?)
    /// Made elsewhere, so that Hangar never sees the key.
    case token(String)

    /// Apple takes 20 minutes at most. A token starts a little in the past, since this machine's clock may be ahead.
    private static let lifetime: Int = 15 * 60
    private static let headStart: Int = 60

    private struct Claims: Encodable {
        let iss: String?
        let sub: String?
        let iat: Int
        let exp: Int
        let aud: String
    }

    /// A JSON Web Token for a request at this moment.
    func token(at now: Date) throws -> String {
        switch self {
        case .token(let token): return token
        case .key(let key, let id, let issuer):
            let start = Int(now.timeIntervalSince1970) - Self.headStart
            let claims = Claims(
                iss: issuer, sub: issuer == nil ? "user" : nil, iat: start, exp: start + Self.lifetime,
                aud: "appstoreconnect-v1")
            let parts = [
                try JSONEncoder().encode(["alg": "ES256", "kid": id, "typ": "JWT"]), try JSONEncoder().encode(claims),
            ]
            let signed = parts.map(Self.base64URL).joined(separator: ".")
            guard let signature = key.signature(of: Array(signed.utf8)) else {
                throw PullError("libcrypto could not sign with the key.")
            }
            return signed + "." + Self.base64URL(Data(signature))
        }
    }

    private static func base64URL(_ bytes: Data) -> String {
        bytes.base64EncodedString().replacing("+", with: "-").replacing("/", with: "_").replacing("=", with: "")
    }
}
