import Foundation

/// What came of one request. A `code` is a `URLError`'s.
enum Reply {
    struct Answer {
        var status: Int
        var retryAfter: String?
        var date: String?
        var body = Data()
    }

    case answer(Answer)
    /// The request failed before any of the report was sent.
    case unreachable(code: Int)
    /// It may have left, but no whole answer came.
    case broken(code: Int)
}
