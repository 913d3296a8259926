import CCurl
import Foundation
import HangarDigests

/// A receiver of alerts. Its address is a secret, so only its host is ever printed, and only its digest is stored.
package struct Webhook: Sendable {
    static let patience: Int = 10

    private static let setUp: CURLcode = curl_global_init(Int(CURL_GLOBAL_DEFAULT))

    let host: String
    let digest: [UInt8]
    private let url: String

    package init(_ url: String) throws {
        guard let parts = URLComponents(string: url), ["http", "https"].contains(parts.scheme?.lowercased()),
            let host = parts.host, !host.isEmpty
        else { throw StartError("--webhook takes an address that starts with http:// or https://.") }
        self.url = url
        self.host = host
        digest = Array(SHA256.digest(Array(url.utf8)).prefix(16))
    }

    /// Returns what went wrong, or nil once the receiver has taken it. Redirects are not followed.
    /// `isCancelled` is asked about once a second.
    func post(_ body: [UInt8], isCancelled: () -> Bool) -> String? {
        guard Self.setUp == CURLE_OK, let handle = curl_easy_init() else { return "libcurl failed" }
        defer { curl_easy_cleanup(handle) }
        let headers = curl_slist_append(curl_slist_append(nil, "Content-Type: application/json"), "Expect:")
        defer { curl_slist_free_all(headers) }
        curl_set_pointer(handle, CURLOPT_URL, url)
        curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
        curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        curl_set_number(handle, CURLOPT_TIMEOUT, Self.patience)
        curl_set_number(handle, CURLOPT_POSTFIELDSIZE, body.count)
        curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, body)
        curl_set_receiver(handle, nil) { _, _, count, _ in count }

        let transfers = curl_multi_init()
        defer { curl_multi_cleanup(transfers) }
        curl_multi_add_handle(transfers, handle)
        defer { curl_multi_remove_handle(transfers, handle) }
        var running: Int32 = 0
        while curl_multi_perform(transfers, &running) == CURLM_OK, running > 0 {
            guard !isCancelled() else { return "the collector is stopping" }
            curl_multi_poll(transfers, nil, 0, 1000, nil)
        }
        // A receiver that has said yes has the alert, whatever became of the rest of its answer.
        let status = curl_status(handle)
        guard status == 0 else { return (200..<300).contains(status) ? nil : "it answered \(status)" }
        let outcome = curl_multi_info_read(transfers, &running)?.pointee.data.result
        return outcome.map { String(cString: curl_easy_strerror($0)) } ?? "libcurl failed"
    }
}
