import Foundation

extension Response {
    static func encoding(_ value: some Encodable) throws -> Response {
        Response(
            headers: ["Content-Type": "application/json"],
            body: String(decoding: try JSONEncoder().encode(value), as: UTF8.self))
    }
}

extension Reception {
    /// Gathers the whole body in memory, and then answers.
    static func collecting(upTo limit: Int = 1 << 16, then answer: @escaping (_ body: [UInt8]) throws -> Response)
        -> Reception
    {
        var body: [UInt8] = []
        return Reception(limit: limit, take: { body += $0 }, answer: { try answer(body) })
    }
}

extension [UInt8] {
    func decoded<Value: Decodable>(as type: Value.Type) throws(Refusal) -> Value {
        guard let value = try? JSONDecoder().decode(type, from: Data(self)) else {
            throw Refusal(
                400,
                "the body is not the JSON that this route takes. If hangar sent it, give it the collector's version")
        }
        return value
    }

    /// The fields of a URL-encoded form. Of two with one name, the first counts.
    var formFields: [String: String] {
        let pairs = String(decoding: self, as: UTF8.self).split(separator: "&").map { field in
            let parts = field.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            let texts = parts.map { String($0.replacing("+", with: " ")).removingPercentEncoding ?? "" }
            return (texts[0], texts.dropFirst().first ?? "")
        }
        return Dictionary(pairs) { first, _ in first }
    }
}
