import CCurl
import Foundation
import HangarServer

/// Calls the collector that `--server` names, with the token in `HANGAR_TOKEN`.
struct CollectorClient {
    /// The collector said no.
    struct Refused: Error, CustomStringConvertible {
        let status: Int
        let description: String
    }

    private final class Received {
        var bytes = Data()
    }

    private static let setUp: CURLcode = curl_global_init(Int(CURL_GLOBAL_DEFAULT))
    /// A collector that is busy is asked again after each of these many seconds.
    private static let pauses: [UInt32] = [1, 3, 8]
    private static let secondsOfSilence: Int = 600

    let origin: String
    private let isLocal: Bool
    private let token: String?

    init(_ url: String) throws {
        // A password in it would be printed, so the URL is not.
        guard let match = url.wholeMatch(of: #/((?i:https?)://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::\d+)?)/?/#) else {
            throw Failure(
                "--server takes a scheme and a host, such as https://hangar.example.com. The token goes in HANGAR_TOKEN."
            )
        }
        origin = String(match.1)
        isLocal = ["localhost", "127.0.0.1", "[::1]"].contains(match.2)
        token = ProcessInfo.processInfo.environment["HANGAR_TOKEN"]?.trimmingCharacters(in: .whitespacesAndNewlines)
        guard token?.utf8.contains(where: { $0 < 0x20 }) != true else {
            throw Failure("HANGAR_TOKEN has a line break or a control character.")
        }
    }

    func post<Reply: Decodable>(_ value: some Encodable, to path: String) throws -> Reply {
        let body = try JSONEncoder().encode(value)
        return try call(path) { handle in
            curl_set_number(handle, CURLOPT_POSTFIELDSIZE, body.count)
            body.withUnsafeBytes { curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, $0.baseAddress) }
        }
    }

    func put<Reply: Decodable>(file: String, to path: String, items: [String: String?]) throws -> Reply {
        guard let stream = fopen(file, "r") else { throw Failure("cannot read \(file).") }
        defer { fclose(stream) }
        let pairs = items.compactMap { name, value in
            value?.addingPercentEncoding(withAllowedCharacters: .alphanumerics).map { "\(name)=\($0)" }
        }
        return try call("\(path)?\(pairs.joined(separator: "&"))") { handle in
            fseek(stream, 0, SEEK_END)
            curl_set_number(handle, CURLOPT_INFILESIZE, ftell(stream))
            rewind(stream)
            curl_set_number(handle, CURLOPT_UPLOAD, 1)
            curl_set_pointer(handle, CURLOPT_READDATA, stream)
        }
    }

    private func call<Reply: Decodable>(_ path: String, addBody: (UnsafeMutableRawPointer) -> Void) throws -> Reply {
        var (status, body) = try exchange(path, addBody: addBody)
        for pause in Self.pauses where status == 429 || status == 503 {
            sleep(pause)
            (status, body) = try exchange(path, addBody: addBody)
        }
        if status == 200, let reply = try? JSONDecoder().decode(Reply.self, from: body) { return reply }
        let said = ((try? JSONSerialization.jsonObject(with: body)) as? [String: Any])?["error"] as? String
        let reason =
            switch status {
            case 401:
                token ?? "" == "" ? "wants a token: set HANGAR_TOKEN." : "does not take the token in HANGAR_TOKEN."
            case 200, 404: "is no collector, or one of another version of Hangar."
            case 300..<400: "redirects, and the token is sent nowhere else. Give the address that it leads to."
            default: "answered \(status)\(said.map { ": \($0)" } ?? ".")"
            }
        throw Refused(status: status, description: "\(origin) \(reason)")
    }

    private func exchange(_ path: String, addBody: (UnsafeMutableRawPointer) -> Void) throws -> (
        status: Int, body: Data
    ) {
        guard Self.setUp == CURLE_OK, let handle = curl_easy_init() else { throw Failure("libcurl failed.") }
        defer { curl_easy_cleanup(handle) }
        let lines = ["Content-Type: application/json"] + (token.map { ["Authorization: Bearer \($0)"] } ?? [])
        let headers = lines.reduce(nil) { curl_slist_append($0, $1) }
        defer { curl_slist_free_all(headers) }
        let received = Received()
        curl_set_pointer(handle, CURLOPT_URL, origin + path)
        curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers)
        if isLocal { curl_set_pointer(handle, CURLOPT_PROXY, "") }
        curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
        curl_set_number(handle, CURLOPT_CONNECTTIMEOUT, 15)
        curl_set_number(handle, CURLOPT_LOW_SPEED_LIMIT, 1)
        curl_set_number(handle, CURLOPT_LOW_SPEED_TIME, Self.secondsOfSilence)
        curl_set_receiver(handle, Unmanaged.passUnretained(received).toOpaque()) { bytes, _, count, context in
            guard let bytes, let context else { return 0 }
            Unmanaged<Received>.fromOpaque(context).takeUnretainedValue().bytes += UnsafeRawBufferPointer(
                start: bytes, count: count)
            return count
        }
        addBody(handle)
        let outcome = curl_easy_perform(handle)
        let status = curl_status(handle)
        // A collector may refuse a body, and close, before all of it is sent.
        guard outcome == CURLE_OK || status >= 400 else {
            throw Failure("\(origin) cannot be reached: \(String(cString: curl_easy_strerror(outcome))).")
        }
        return (status, received.bytes)
    }
}
