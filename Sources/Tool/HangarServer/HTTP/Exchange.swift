/// One request, from its headers to its response.
final class Exchange {
    /// A refused body is read and dropped up to this size. A client that is cut off while it sends may never see why.
    private static let drainLimit: Int = 64 << 20

    private var state: Result<Reception, Refusal>
    private var received: Int = 0
    private var dropped: Int = 0
    /// Whether the response goes out without the body being read.
    let isOverAtOnce: Bool
    private let isFromSentrysSDK: Bool

    init(_ request: HTTPRequest, admit: (HTTPRequest) throws -> Reception) {
        isFromSentrysSDK = SentryRoute(request.path) == .envelope
        let length = request.declaredLength ?? 0
        do {
            let reception = try admit(request)
            guard length <= reception.limit else { throw Refusal.tooLarge(limit: reception.limit) }
            state = .success(reception)
            isOverAtOnce = false
        } catch {
            state = .failure(Refusal(error))
            isOverAtOnce = request.headers["expect"] != nil || length > Self.drainLimit
        }
    }

    /// Returns whether to keep the connection.
    func take(_ bytes: UnsafeRawBufferPointer) -> Bool {
        guard case .success(let reception) = state else {
            dropped += bytes.count
            return dropped <= Self.drainLimit
        }
        received += bytes.count
        do {
            guard received <= reception.limit else { throw Refusal.tooLarge(limit: reception.limit) }
            try reception.take(bytes)
        } catch {
            state = .failure(Refusal(error))
        }
        return true
    }

    func response() -> Response {
        do { return try state.get().answer() } catch { return Refusal(error).response }
    }

    /// Whether to close the connection in place of this answer. Sentry's SDK for Apple deletes an envelope on any status,
    /// and sends it again only if it got none.
    func withholds(_ response: Response) -> Bool {
        isFromSentrysSDK && (response.status == 429 || response.status >= 500)
    }
}

/// How a request that was let in goes on. Either step may throw a `Refusal`.
struct Reception {
    /// The most bytes that the body may have.
    var limit: Int = 1 << 16
    var take: (UnsafeRawBufferPointer) throws -> Void = { _ in }
    let answer: () throws -> Response
}
