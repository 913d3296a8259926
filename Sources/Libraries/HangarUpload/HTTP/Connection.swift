import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Makes one request at a time, until it is closed.
final class Connection: Sendable {
    /// Not `URLSession.shared`, whose cookies and credentials are the app's.
    private static let session: URLSession = {
        let configuration: URLSessionConfiguration = .ephemeral
        configuration.httpCookieStorage = nil
        configuration.urlCredentialStorage = nil
        configuration.urlCache = nil
        return URLSession(configuration: configuration, delegate: listener, delegateQueue: nil)
    }()
    private static let listener: ReplyListener = .init()
    /// The session's own timeout is for silence, so an answer that trickles in would never meet it.
    private static let timeLimit: TimeInterval = 300

    private let state = Locked<(isClosed: Bool, task: URLSessionTask?)>((false, nil))

    var isClosed: Bool { state.with { $0.isClosed } }

    /// Blocks until the reply has come. Nil if the connection was closed first.
    func send(_ request: URLRequest) -> Reply? {
        let reply = Locked<Reply>(.broken(code: URLError.timedOut.rawValue))
        let done = DispatchSemaphore(value: 0)
        // Begun under the lock, so that no request starts after `close` has returned.
        let task: URLSessionTask? = state.with { state in
            guard !state.isClosed else { return nil }
            let task: URLSessionTask = Self.session.dataTask(with: request)
            Self.listener.expect(task) { result in
                reply.with { $0 = result }
                done.signal()
            }
            task.resume()
            state.task = task
            return task
        }
        guard let task else { return nil }
        let isLate = done.wait(timeout: .now() + Self.timeLimit) == .timedOut
        state.with { $0.task = nil }
        let result = reply.with { $0 }
        if isLate { task.cancel() }
        return isClosed ? nil : result
    }

    func close() {
        let task: URLSessionTask? = state.with { state in
            defer { state = (true, nil) }
            return state.task
        }
        task?.cancel()
    }
}
