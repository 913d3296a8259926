/// One payload, whatever wrote it.
package struct Report: Sendable {
    /// The same for every copy of a payload, whatever its spacing, key order or envelope.
    package struct Fingerprint: Hashable, Sendable {
        package let high: UInt64
        package let low: UInt64

        package init(high: UInt64, low: UInt64) {
            self.high = high
            self.low = low
        }
    }

    /// How much a copy tells: a symbolicated crash report more than a raw one, and a finished hang more than an ongoing one.
    package struct Rank: Comparable, Sendable {
        /// For a report whose copies are all alike.
        package static let only: Rank = Rank(value: 0)
        /// A store keeps its own bits above these.
        package static let bitWidth: UInt64 = 48

        package let value: UInt64

        package init(value: UInt64) {
            self.value = value
        }

        /// Some bits of `content`, a hash of the copy, settle a tie, so that the order of arrival never does.
        package init(richness: UInt64, content: Fingerprint) {
            let tieBits: UInt64 = 20
            let richest: UInt64 = 1 << (Self.bitWidth - tieBits) - 1
            value = min(richness, richest) << tieBits | content.low >> (64 - tieBits)
        }

        package static func < (left: Rank, right: Rank) -> Bool { left.value < right.value }
    }

    package var fingerprint: Fingerprint
    /// Of two copies with one fingerprint, the one with the higher rank counts.
    package var rank: Rank = .only
    package var metrics: Metrics?
    package var events: [Event]

    package init(fingerprint: Fingerprint, metrics: Metrics? = nil, events: [Event] = []) {
        self.fingerprint = fingerprint
        self.metrics = metrics
        self.events = events
    }
}
