import CCurl

/// One request to one server, and as much of its answer as has come and not been taken.
final class Transfer {
    /// With this much untaken, the answer waits at the server.
    private static let backlogLimit: Int = 1 << 20

    let handle: UnsafeMutableRawPointer? = curl_easy_init()
    let host: String
    private let headers: UnsafeMutablePointer<curl_slist>? = curl_slist_append(nil, "Expect:")

    private(set) var received: [UInt8] = []
    var taken: Int = 0
    var outcome: CURLcode?
    /// Whether somebody is waiting for more of this answer.
    var isAwaited: Bool = false

    init(to address: ClickHouseAddress, shard: Int, parameters: String, body: [UInt8], seconds: Int) {
        host = address.hosts[shard]
        curl_set_pointer(handle, CURLOPT_URL, "\(address.scheme)://\(host)/?\(parameters)")
        curl_set_pointer(handle, CURLOPT_PROXY, "")
        curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
        if let credentials = address.credentials {
            curl_set_pointer(handle, CURLOPT_USERNAME, credentials.user)
            curl_set_pointer(handle, CURLOPT_PASSWORD, credentials.password)
        }
        curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        curl_set_number(handle, CURLOPT_CONNECTTIMEOUT, 3)
        curl_set_number(handle, CURLOPT_TCP_KEEPALIVE, 1)
        curl_set_number(handle, CURLOPT_TIMEOUT, seconds)
        curl_set_number(handle, CURLOPT_POSTFIELDSIZE, body.count)
        curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, body)
        curl_set_receiver(handle, Unmanaged.passUnretained(self).toOpaque()) { bytes, _, count, context in
            context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }?
                .receive(UnsafeRawBufferPointer(start: bytes, count: count)) ?? 0
        }
    }

    deinit {
        curl_easy_cleanup(handle)
        curl_slist_free_all(headers)
    }

    var status: Int { curl_status(handle) }

    /// What went wrong with a transfer that has ended. It is worded to follow "the store at …".
    var failure: String? {
        guard let outcome else { return nil }
        guard outcome == CURLE_OK else {
            return "cannot be reached: \(host): \(String(cString: curl_easy_strerror(outcome)))"
        }
        guard status != 200 else { return nil }
        let said = String(decoding: received.prefix(400).prefix { $0 >= 0x20 }, as: UTF8.self)
        // ClickHouse's own words for these name the user.
        let isSignIn = status == 401 || [192, 193, 194, 516].contains { said.hasPrefix("Code: \($0)") }
        return isSignIn
            ? "did not accept the user and password at \(host)" : "cannot be used: \(host) answered \(status): \(said)"
    }

    private func receive(_ bytes: UnsafeRawBufferPointer) -> Int {
        guard isAwaited || received.count - taken < Self.backlogLimit else { return Int(CURL_WRITEFUNC_PAUSE) }
        guard status == 200 || received.count < Self.backlogLimit else { return 0 }
        received.removeFirst(taken)
        taken = 0
        received.append(contentsOf: bytes)
        return bytes.count
    }
}
