import Foundation
import HangarDigests
import HangarModel

/// The secret under which a store hashes install ids, so that its numbers match those of no other store or service.
package struct InstallKey: Sendable {
    private let bytes: [UInt8]

    init(_ setting: Setting) {
        bytes = setting.value
    }

    /// 256 bits from the system's cryptographic generator, ranked by the time so that the oldest key is used.
    static func newSetting() -> Setting {
        Setting(rank: Int64(Date().timeIntervalSince1970 * 1e6), value: (0..<32).map { _ in UInt8.random(in: 0...255) })
    }

    /// The install with no id, and its HMAC as its number. One that came out of a store stays as it is.
    package func hashed(_ install: Install) -> Install {
        guard let id = install.id else { return install }
        return Install(number: Int64(digest: SHA256.hmac(Array(id.utf8), key: bytes)), tieBreak: install.tieBreak)
    }
}

extension Store {
    package func installKey() throws -> InstallKey {
        guard let setting = try settings(named: .installKey).first else {
            throw StoreError.damaged("it has no key for install ids", at: location)
        }
        return InstallKey(setting)
    }

    /// The numbers under which this store may have an install.
    package func numbers(of install: Install) throws -> [Int64] {
        try settings(named: .installKey).map { InstallKey($0).hashed(install).number }
    }
}

extension Int64 {
    /// 62 bits of a digest, as a positive number that is far from the small ones that have meanings of their own.
    init(digest: [UInt8]) {
        self = Int64(digest.prefix(8).reduce(0) { $0 << 8 | UInt64($1) } >> 2 | 1 << 62)
    }
}
