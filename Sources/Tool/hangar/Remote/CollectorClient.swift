import Foundation
import HangarHTTPClient
import HangarServer

/// Calls the collector that `--server` names, with the token in `HANGAR_TOKEN`.
struct CollectorClient {
    /// The collector said no.
    struct Refused: Error, CustomStringConvertible {
        let status: Int
        let description: String
    }

    /// A collector that is busy is asked again after each of these many seconds.
    private static let pauses: [UInt32] = [1, 3, 8]

    let origin: String
    private let token: String?

    init(_ url: String) throws {
        // A password in it would be printed, so the URL is not.
        guard let match = url.wholeMatch(of: #/((?i:https?)://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::\d+)?)/?/#) else {
            throw Failure(
                "--server takes a scheme and a host, such as https://hangar.example.com. The token goes in HANGAR_TOKEN."
            )
        }
        origin = String(match.1)
        token = ProcessInfo.processInfo.environment["HANGAR_TOKEN"]?.trimmingCharacters(in: .whitespacesAndNewlines)
        guard token?.utf8.contains(where: { $0 < 0x20 }) != true else {
            throw Failure("HANGAR_TOKEN has a line break or a control character.")
        }
    }

    func post<Reply: Decodable>(_ value: some Encodable, to path: String) throws -> Reply {
        try call(path, sending: .post(Array(try JSONEncoder().encode(value))))
    }

    func put<Reply: Decodable>(file: String, to path: String, items: [String: String?]) throws -> Reply {
        let pairs = items.compactMap { name, value in
            value?.addingPercentEncoding(withAllowedCharacters: .alphanumerics).map { "\(name)=\($0)" }
        }
        return try call("\(path)?\(pairs.joined(separator: "&"))", sending: .put(file: file))
    }

    private func call<Reply: Decodable>(_ path: String, sending sent: HTTPCall.Body) throws -> Reply {
        var (status, body) = try exchange(path, sending: sent)
        for pause in Self.pauses where status == 429 || status == 503 {
            sleep(pause)
            (status, body) = try exchange(path, sending: sent)
        }
        if status == 200, let reply = try? JSONDecoder().decode(Reply.self, from: body) { return reply }
        let said = ((try? JSONSerialization.jsonObject(with: body)) as? [String: Any])?["error"] as? String
        let reason =
            switch status {
            case 401 where (token ?? "").isEmpty: "wants a token: set HANGAR_TOKEN."
            case 401: "does not take the token in HANGAR_TOKEN."
            case 200, 404: "is no collector, or one of another version of Hangar."
            case 300..<400: "redirects, and the token is sent nowhere else. Give the address that it leads to."
            default: "answered \(status)\(said.map { ": \($0)" } ?? ".")"
            }
        throw Refused(status: status, description: "\(origin) \(reason)")
    }

    private func exchange(_ path: String, sending body: HTTPCall.Body) throws -> (status: Int, body: Data) {
        let headers = ["Content-Type: application/json"] + (token.map { ["Authorization: Bearer \($0)"] } ?? [])
        let reply = HTTPCall(origin + path, headers: headers, body: body).send()
        // A collector may refuse a body, and close, before all of it is sent.
        if let failure = reply.failure, reply.status < 400 { throw Failure("\(origin) cannot be reached: \(failure).") }
        return (reply.status, Data(reply.body))
    }
}
