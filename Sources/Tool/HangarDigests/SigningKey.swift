import CCrypto

/// A private key on the curve P-256, for the signatures that JSON Web Tokens call ES256.
package final class SigningKey {
    private static let numberLength: Int = 32

    private let key: OpaquePointer

    /// Nil unless the text holds such a key in PEM, as a `.p8` file does, with no passphrase.
    package init?(pem: [UInt8]) {
        let read = pem.withUnsafeBytes { bytes in
            let input = BIO_new_mem_buf(bytes.baseAddress, Int32(clamping: bytes.count))
            defer { BIO_free(input) }
            return PEM_read_bio_PrivateKey(input, nil, { _, _, _, _ in -1 }, nil)
        }
        guard let read else { return nil }
        key = read
        var curve = [UInt8](repeating: 0, count: 64)
        guard EVP_PKEY_get_group_name(key, &curve, curve.count, nil) == 1, curve.starts(with: "prime256v1\0".utf8)
        else { return nil }
    }

    deinit { EVP_PKEY_free(key) }

    /// The two numbers side by side, as RFC 7518 has them. libcrypto writes them in DER.
    package func signature(of message: [UInt8]) -> [UInt8]? {
        let context = EVP_MD_CTX_new()
        defer { EVP_MD_CTX_free(context) }
        var encoded = [UInt8](repeating: 0, count: Int(EVP_PKEY_get_size(key)))
        var length = encoded.count
        guard EVP_DigestSignInit(context, nil, EVP_sha256(), nil, key) == 1,
            EVP_DigestSign(context, &encoded, &length, message, message.count) == 1
        else { return nil }
        let pair = encoded.withUnsafeBufferPointer { bytes in
            var start = bytes.baseAddress
            return d2i_ECDSA_SIG(nil, &start, length)
        }
        guard let pair else { return nil }
        defer { ECDSA_SIG_free(pair) }
        return [ECDSA_SIG_get0_r(pair), ECDSA_SIG_get0_s(pair)].flatMap { number in
            var bytes = [UInt8](repeating: 0, count: Self.numberLength)
            BN_bn2binpad(number, &bytes, Int32(Self.numberLength))
            return bytes
        }
    }
}
