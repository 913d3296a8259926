import CHTTP
import Foundation

/// `HOST:PORT`, resolved.
struct ListenAddress {
    /// The host's numeric address, such as `127.0.0.1`.
    private let host: String
    private let text: String
    private let bytes: [UInt8]

    var isLoopback: Bool { host.hasPrefix("127.") || host == "::1" }

    init(_ text: String) throws(StartError) {
        self.text = text
        guard let match = text.wholeMatch(of: /(?:\[(.+)\]|([^:]+)):(\d+)/), UInt16(match.3) != nil else {
            throw StartError("--listen takes HOST:PORT, such as 127.0.0.1:8470 or [::]:8470; not \"\(text)\".")
        }
        var list: UnsafeMutablePointer<addrinfo>?
        let status = getaddrinfo(String(match.1 ?? match.2 ?? ""), String(match.3), nil, &list)
        guard status == 0, let first = list?.pointee else {
            throw StartError("cannot listen on \(text): \(String(cString: gai_strerror(status))).")
        }
        defer { freeaddrinfo(list) }
        bytes = Array(UnsafeRawBufferPointer(start: first.ai_addr, count: Int(first.ai_addrlen)))
        var digits = [CChar](repeating: 0, count: Int(NI_MAXHOST))
        getnameinfo(first.ai_addr, first.ai_addrlen, &digits, socklen_t(NI_MAXHOST), nil, 0, NI_NUMERICHOST)
        host = String(decoding: digits.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
    }

    func listen() throws(StartError) -> (socket: Int32, url: String) {
        var port: UInt16 = 0
        let socket = bytes.withUnsafeBytes {
            hangar_http_listen($0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count), &port)
        }
        guard socket >= 0 else { throw StartError("cannot listen on \(text): \(String(cString: strerror(errno))).") }
        return (socket, "http://\(host.contains(":") ? "[\(host)]" : host):\(port)")
    }
}
