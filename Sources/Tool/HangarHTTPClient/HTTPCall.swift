import CCurl
import Foundation

/// One request to a server outside, by libcurl. It never follows a redirect, so its headers go only where it was sent.
package struct HTTPCall {
    package enum Body {
        /// For a GET.
        case none
        case post([UInt8])
        case put(file: String)
    }

    package struct Reply {
        /// 0 where no answer came.
        package var status: Int = 0
        package var body: [UInt8] = []
        /// By their names in lower case.
        package var headers: [String: String] = [:]
        /// Why the exchange did not end well. A server may have answered all the same.
        package var failure: String?
    }

    /// What libcurl's callbacks write to.
    private final class Receiver {
        var reply = Reply()
        let sizeLimit: Int

        init(sizeLimit: Int) {
            self.sizeLimit = sizeLimit
        }
    }

    private static let setUp: CURLcode = curl_global_init(Int(CURL_GLOBAL_DEFAULT))

    /// Each is `Name: value`.
    package var headers: [String]
    /// How many seconds the whole exchange may take. With nil, it only must not stall for ten minutes.
    package var timeout: Int?
    /// The most bytes that the answer may have.
    package var sizeLimit: Int = 1 << 30
    private let url: String
    private let body: Body

    package init(_ url: String, headers: [String], body: Body = .none) {
        self.url = url
        self.headers = headers
        self.body = body
    }

    /// Whether an address is this machine's own, which no proxy can reach.
    package static func isLoopback(_ url: String) -> Bool {
        ["localhost", "127.0.0.1", "::1", "[::1]"].contains(URLComponents(string: url)?.host?.lowercased())
    }

    /// `isCancelled` is asked about once a second.
    package func send(isCancelled: () -> Bool = { false }) -> Reply {
        guard Self.setUp == CURLE_OK, let handle = curl_easy_init() else { return Reply(failure: "libcurl failed") }
        defer { curl_easy_cleanup(handle) }
        var file: UnsafeMutablePointer<FILE>?
        defer { if let file { fclose(file) } }
        var lines = headers
        switch body {
        case .none: curl_set_pointer(handle, CURLOPT_ACCEPT_ENCODING, "")
        case .post(let bytes):
            lines.append("Expect:")
            curl_set_number(handle, CURLOPT_POSTFIELDSIZE, bytes.count)
            curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, bytes)
        case .put(let path):
            guard let opened = fopen(path, "r") else { return Reply(failure: "\(path) cannot be read") }
            file = opened
            fseek(opened, 0, SEEK_END)
            curl_set_number(handle, CURLOPT_INFILESIZE, ftell(opened))
            rewind(opened)
            curl_set_number(handle, CURLOPT_UPLOAD, 1)
            curl_set_pointer(handle, CURLOPT_READDATA, opened)
        }
        let list = lines.reduce(nil) { curl_slist_append($0, $1) }
        defer { curl_slist_free_all(list) }
        curl_set_pointer(handle, CURLOPT_HTTPHEADER, list)
        let receiver = Receiver(sizeLimit: sizeLimit)
        configure(handle, for: receiver)
        let failure = Self.perform(handle, isCancelled: isCancelled)
        receiver.reply.failure = receiver.reply.failure ?? failure
        receiver.reply.status = curl_status(handle)
        return receiver.reply
    }

    private func configure(_ handle: UnsafeMutableRawPointer, for receiver: Receiver) {
        curl_set_pointer(handle, CURLOPT_URL, url)
        if Self.isLoopback(url) { curl_set_pointer(handle, CURLOPT_PROXY, "") }
        curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        curl_set_number(handle, CURLOPT_CONNECTTIMEOUT, 15)
        curl_set_number(handle, CURLOPT_TIMEOUT, timeout ?? 0)
        curl_set_number(handle, CURLOPT_LOW_SPEED_LIMIT, 1)
        curl_set_number(handle, CURLOPT_LOW_SPEED_TIME, 600)
        let context = Unmanaged.passUnretained(receiver).toOpaque()
        curl_set_receiver(handle, context) { bytes, _, count, context in
            guard let context else { return 0 }
            let receiver = Unmanaged<Receiver>.fromOpaque(context).takeUnretainedValue()
            guard receiver.reply.body.count + count <= receiver.sizeLimit else {
                receiver.reply.failure = "its answer is larger than the limit of \(receiver.sizeLimit >> 20) MB"
                return 0
            }
            receiver.reply.body += UnsafeRawBufferPointer(start: bytes, count: count)
            return count
        }
        curl_set_header_receiver(handle, context) { bytes, _, count, context in
            guard let context else { return 0 }
            let line = String(decoding: UnsafeRawBufferPointer(start: bytes, count: count), as: UTF8.self)
            let parts = line.split(separator: ":", maxSplits: 1).map {
                $0.trimmingCharacters(in: .whitespacesAndNewlines)
            }
            let receiver = Unmanaged<Receiver>.fromOpaque(context).takeUnretainedValue()
            if parts.count == 2 { receiver.reply.headers[parts[0].lowercased()] = parts[1] }
            return count
        }
    }

    /// Returns what went wrong.
    private static func perform(_ handle: UnsafeMutableRawPointer, isCancelled: () -> Bool) -> String? {
        let transfers = curl_multi_init()
        defer { curl_multi_cleanup(transfers) }
        curl_multi_add_handle(transfers, handle)
        defer { curl_multi_remove_handle(transfers, handle) }
        var running: Int32 = 0
        while curl_multi_perform(transfers, &running) == CURLM_OK, running > 0 {
            guard !isCancelled() else { return "the call was cancelled" }
            curl_multi_poll(transfers, nil, 0, 1000, nil)
        }
        var messagesLeft: Int32 = 0
        guard let outcome = curl_multi_info_read(transfers, &messagesLeft)?.pointee.data.result else {
            return "libcurl failed"
        }
        return outcome == CURLE_OK ? nil : String(cString: curl_easy_strerror(outcome))
    }
}
