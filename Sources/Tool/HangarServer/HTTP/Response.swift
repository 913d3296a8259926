import HangarAnswers
import HangarModel
import HangarRender

struct Response {
    var status: Int = 200
    var headers: [String: String]
    var body: String = ""

    static func json(_ json: JSON) -> Response {
        Response(headers: ["Content-Type": "application/json"], body: json.text() + "\n")
    }

    static func page(_ html: String, status: Int = 200) -> Response {
        let headers = [
            "Content-Type": "text/html; charset=utf-8", "Referrer-Policy": "same-origin",
            "Content-Security-Policy": HTMLPage.sitePolicy + "; frame-ancestors 'none'",
        ]
        return Response(status: status, headers: headers, body: html)
    }

    static func redirect(to address: String, cookie: String? = nil) -> Response {
        Response(status: 303, headers: ["Location": address, "Set-Cookie": cookie].compactMapValues(\.self))
    }
}

/// Why a request is not done. The reason goes to the client.
struct Refusal: Error {
    let status: Int
    let reason: String
    var headers: [String: String] = [:]
    var inputs: Inputs?

    init(_ status: Int, _ reason: String, headers: [String: String] = [:], inputs: Inputs? = nil) {
        self.status = status
        self.reason = reason
        self.headers = headers
        self.inputs = inputs
    }

    /// Spread at random, so that those who were turned away together do not come back together.
    static func later(_ reason: String, status: Int = 503, seconds: Int = 10) -> Refusal {
        Refusal(status, reason, headers: ["Retry-After": "\(Int.random(in: seconds...seconds * 2))"])
    }

    static func tooLarge(limit: Int) -> Refusal {
        Refusal(
            413, "the body is larger than the limit of \(limit < 1 << 20 ? "\(limit >> 10) kB" : "\(limit >> 20) MB")")
    }

    /// Any other error is the server's own, and its text is not for whoever asked.
    init(_ error: any Error) {
        let mistake = (error as? RequestError).map { Refusal($0.cause == .mistake ? 400 : 404, $0.description) }
        self = mistake ?? error as? Refusal ?? Refusal(500, "the collector failed")
    }

    var response: Response {
        var response: Response = .json(.refusal(reason, inputs: inputs))
        response.status = status
        response.headers.merge(headers) { $1 }
        return response
    }
}
