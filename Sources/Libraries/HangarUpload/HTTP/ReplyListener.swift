import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Turns a session's callbacks into one `Reply` for each task.
final class ReplyListener: NSObject, URLSessionDataDelegate, Sendable {
    private struct Exchange {
        let finish: @Sendable (Reply) -> Void
        var body = Data()
    }

    /// Far more than any receipt, and all that a stranger's page may cost the app.
    private static let bodyLimit: Int = 1_000_000
    private static let connectionErrors: [URLError.Code] = [
        .notConnectedToInternet, .cannotFindHost, .dnsLookupFailed, .cannotConnectToHost, .dataNotAllowed,
        .secureConnectionFailed, .serverCertificateUntrusted,
    ]

    private let exchanges = Locked<[Int: Exchange]>([:])

    func expect(_ task: URLSessionTask, finish: @escaping @Sendable (Reply) -> Void) {
        exchanges.with { $0[task.taskIdentifier] = Exchange(finish: finish) }
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        exchanges.with { exchanges in
            let room = Self.bodyLimit - (exchanges[dataTask.taskIdentifier]?.body.count ?? 0)
            exchanges[dataTask.taskIdentifier]?.body.append(data.prefix(room))
        }
    }

    /// Following a redirect would hand the report, and perhaps the token, to whoever it names.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        completionHandler(nil)
    }

    #if canImport(FoundationNetworking)
        /// Here a challenge is only ever for a password, and the default handling would leave the task waiting for one.
        func urlSession(
            _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
            completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
        ) {
            completionHandler(.cancelAuthenticationChallenge, nil)
        }
    #endif

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        guard let exchange = exchanges.with({ $0.removeValue(forKey: task.taskIdentifier) }) else { return }
        // A refusal stands even if the server hangs up after it, but a receipt has to arrive whole.
        if let response = task.response as? HTTPURLResponse, error == nil || response.statusCode > 200 {
            let answer = Reply.Answer(
                status: response.statusCode, retryAfter: response.value(forHTTPHeaderField: "Retry-After"),
                date: response.value(forHTTPHeaderField: "Date"), body: exchange.body)
            return exchange.finish(.answer(answer))
        }
        let code = (error as? URLError)?.code ?? .unknown
        exchange.finish(
            Self.connectionErrors.contains(code) ? .unreachable(code: code.rawValue) : .broken(code: code.rawValue))
    }
}
