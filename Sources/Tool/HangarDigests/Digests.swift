import CCrypto
import CXXHash

/// SHA-256 and its HMAC, from libcrypto.
package enum SHA256 {
    package static func digest(_ bytes: [UInt8]) -> [UInt8] { bytes.withUnsafeBytes(digest) }

    package static func digest(_ bytes: UnsafeRawBufferPointer) -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_LENGTH))
        let status = EVP_Digest(bytes.baseAddress, bytes.count, &digest, nil, EVP_sha256(), nil)
        precondition(status == 1, "libcrypto has no SHA-256")
        return digest
    }

    package static func hmac(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
        var code = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_LENGTH))
        let result = HMAC(EVP_sha256(), key, Int32(key.count), message, message.count, &code, nil)
        precondition(result != nil, "libcrypto has no HMAC")
        return code
    }

    /// Takes as long wherever the two differ.
    package static func areEqual(_ known: [UInt8], _ offered: [UInt8]) -> Bool {
        known.count == offered.count && CRYPTO_memcmp(known, offered, known.count) == 0
    }
}

/// The SHA-1 by which `sentry-cli` names files and their chunks.
package final class SHA1 {
    private let context: OpaquePointer? = EVP_MD_CTX_new()

    package init() {
        let status = EVP_DigestInit_ex(context, EVP_sha1(), nil)
        precondition(status == 1, "libcrypto has no SHA-1")
    }

    deinit { EVP_MD_CTX_free(context) }

    package func add(_ bytes: UnsafeRawBufferPointer) { EVP_DigestUpdate(context, bytes.baseAddress, bytes.count) }

    /// In lower-case hex. Nothing can be added afterwards.
    package func finish() -> String {
        var digest = [UInt8](repeating: 0, count: Int(SHA_DIGEST_LENGTH))
        EVP_DigestFinal_ex(context, &digest, nil)
        return digest.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined()
    }
}

/// Finds accidental damage, at the speed of memory. It is no defence against forgery.
package func checksum(of bytes: UnsafeRawBufferPointer) -> Int64 {
    Int64(bitPattern: hangar_checksum(bytes.baseAddress, bytes.count))
}
