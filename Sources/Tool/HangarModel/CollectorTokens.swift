/// The two secrets that a collector made for itself, as a store keeps them.
package struct CollectorTokens: Equatable, Sendable {
    package let upload: String
    package let admin: String

    package init(upload: String, admin: String) {
        self.upload = upload
        self.admin = admin
    }

    /// Two new tokens of 256 bits, from the system's cryptographic generator.
    package static func random() -> CollectorTokens {
        let token: () -> String = { (0..<4).map { _ in UInt64.random(in: 0...UInt64.max).paddedHex }.joined() }
        return CollectorTokens(upload: token(), admin: token())
    }
}
