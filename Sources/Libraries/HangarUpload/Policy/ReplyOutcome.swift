import Foundation

/// What a reply means for the report that was sent.
enum ReplyOutcome: Equatable {
    case stored
    /// Sending it again would not help.
    case refused
    /// The fault may be this report's or the collector's, which only trying others can show.
    case failed
    case unauthorized
    /// Most likely the address is wrong. But a proxy may also object to one report, so others go first next time.
    case declined
    /// No other report would fare better now.
    case unavailable

    init(_ reply: Reply) {
        switch reply {
        case .unreachable: self = .unavailable
        // A server may hang up on a body that is too large, rather than answer it.
        case .broken: self = .failed
        case .answer(let answer):
            switch answer.status {
            case 200: self = Self.isReceipt(answer.body) ? .stored : .unavailable
            case 400, 413: self = .refused
            case 401, 403: self = .unauthorized
            case 408, 500...502, 504...599: self = .failed
            case 402...428, 430...499: self = .declined
            default: self = .unavailable
            }
        }
    }

    /// A captive portal answers 200 too.
    private static func isReceipt(_ body: Data) -> Bool {
        (try? JSONSerialization.jsonObject(with: body) as? [String: Any])?["inputs"] is [String: Any]
    }

    /// It quotes nothing of the server's, which could be an echo of the token.
    func trouble(with name: String, reply: Reply) -> String? {
        let cause: String =
            switch reply {
            case .unreachable(let code): "the collector is out of reach (URLError \(code))"
            case .broken(let code): "the request broke off (URLError \(code))"
            case .answer(let answer) where answer.status == 200: "the answer, though 200, was not a collector's"
            case .answer(let answer): "the answer was \(answer.status)"
            }
        return switch self {
        case .stored: nil
        case .refused: "Hangar will not upload \(name) again: \(cause)."
        case .failed: "Hangar cannot upload \(name): \(cause). It is kept for another try."
        case .unauthorized: "Hangar's upload token was not accepted: \(cause). The reports are kept."
        case .declined, .unavailable: "Hangar cannot upload: \(cause). The reports are kept."
        }
    }
}
