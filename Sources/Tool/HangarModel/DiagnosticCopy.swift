/// What decides which copy of a diagnostic counts.
///
/// One diagnostic can be in two payloads, or be saved alone as well, and then it has no date. The same content on two
/// dates is two events.
package struct DiagnosticCopy: Sendable {
    /// The same for all copies of some content. It is never 0.
    package let content: Int64
    /// The same for the copies of that content from one period. Nil for a copy with no date.
    package let occurrence: Int64?
    package let rank: Report.Rank

    /// Nil for an event that only ever comes in one report.
    package init?(_ event: Event) {
        guard let fingerprint = event.fingerprint else { return nil }
        self.init(content: Int64(fingerprint >> 1 | 1), date: event.date, lastDate: event.lastDate, rank: event.rank)
    }

    package init(content: Int64, date: Timestamp?, lastDate: Timestamp?, rank: Report.Rank) {
        self.content = content
        self.rank = rank
        occurrence = date.map { content ^ ($0 &* 0x1e37_79b9_7f4a_7c15 &+ (lastDate ?? $0)) }
    }
}
