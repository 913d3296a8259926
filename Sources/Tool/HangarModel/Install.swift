/// One copy of an app on one device.
package struct Install: Hashable, Sendable {
    /// As the app sent it. A store never keeps this.
    package private(set) var id: String?
    /// Tells installs apart. It is never 0. From a store, it is the id's keyed hash.
    package let number: Int64
    /// A few bits of a hash that are the same in every store. They settle a tie between two copies of a report, and give
    /// the install its `lot`.
    package let tieBreak: UInt64

    /// Nil for a blank id. A UUID means the same in either letter case.
    package init?(id text: String) {
        let trimmed = String(text.drop(while: \.isWhitespace).reversed().drop(while: \.isWhitespace).reversed())
        guard !trimmed.isEmpty else { return nil }
        let id = trimmed.utf8.count == 36 && BuildID(hex: trimmed.utf8) != nil ? trimmed.lowercased() : trimmed
        self.id = id
        number = Int64(id.stableHash >> 1 | 1)
        // The hash's top bits hardly depend on an id's last characters, so a product spreads them (Fibonacci hashing).
        tieBreak = ((id.stableHash ^ id.stableHash >> 32) &* 0x9e37_79b9_7f4a_7c15) >> (64 - Report.Rank.tieBits)
    }

    package init(number: Int64, tieBreak: UInt64) {
        self.number = number
        self.tieBreak = tieBreak
    }
}
