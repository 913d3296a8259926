import Foundation

/// Reads the `Retry-After` header.
enum RetryAfter {
    /// One wrong header must not silence an install for good.
    static let limit: TimeInterval = 86_400

    static func seconds(in reply: Reply, at now: Date) -> TimeInterval? {
        guard case .answer(let answer) = reply, let text = answer.retryAfter?.trimmingCharacters(in: .whitespaces)
        else { return nil }
        // Measured from the server's own date where it gives one, since a device's clock may be far out.
        let seconds: TimeInterval? =
            text.allSatisfy { $0.isASCII && $0.isNumber }
            ? TimeInterval(text) : date(text)?.timeIntervalSince(answer.date.flatMap(date) ?? now)
        return seconds.map { min(max($0, 0), limit) }
    }

    /// HTTP has one current form of date, and two older ones that a client must still accept.
    private static func date(_ text: String) -> Date? {
        let formatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.timeZone = TimeZone(secondsFromGMT: 0)
        for form in ["EEE, dd MMM yyyy HH:mm:ss 'GMT'", "EEEE, dd-MMM-yy HH:mm:ss 'GMT'", "EEE MMM d HH:mm:ss yyyy"] {
            formatter.dateFormat = form
            if let date = formatter.date(from: text.split(separator: " ").joined(separator: " ")) { return date }
        }
        return nil
    }
}
