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
    /// Of two that are otherwise alike, the one that came with an install id tells more, and then the one with more labels.
    package struct Rank: Comparable, Sendable {
        /// For a report whose copies are all alike, and that came with no envelope.
        package static let only = Rank(value: 0)
        /// A store keeps its own bits above these. From the top, they are the richness, the envelope's, and a tie's.
        package static let bitWidth: UInt64 = richnessBits + envelopeBits + tieBits
        static let tieBits: UInt64 = 20
        private static let envelopeBits: UInt64 = 5
        private static let richnessBits: UInt64 = 28

        package let value: UInt64

        package init(value: UInt64) {
            self.value = value
        }

        /// Some bits of `content`, a hash of the copy, settle a tie, so that the order of arrival never does.
        package init(richness: UInt64, content: Fingerprint) {
            let richest: UInt64 = 1 << Self.richnessBits - 1
            value = min(richness, richest) << (Self.envelopeBits + Self.tieBits) | content.low >> (64 - Self.tieBits)
        }

        package init(install: Install?, labels: some Collection<(key: String, value: String)>) {
            let size = (install == nil ? 0 : 16) + min(labels.count, 15)
            let hash = labels.reduce(0) { $0 &+ "\($1.key)=\($1.value)".stableHash }
            value = UInt64(size) << Self.tieBits | hash >> (64 - Self.tieBits) ^ (install?.tieBreak ?? 0)
        }

        package static func < (left: Rank, right: Rank) -> Bool { left.value < right.value }
    }

    package var fingerprint: Fingerprint
    /// The rank of its content alone.
    package var richness: Rank = .only
    package var metrics: Metrics?
    package var events: [Event]
    package var published: PublishedFigures?
    package private(set) var envelope = Envelope()
    /// This payload alone, as text from which it can be read again. Empty unless the reader was asked to keep it.
    package var text: [UInt8] = []

    package init(fingerprint: Fingerprint, metrics: Metrics? = nil, events: [Event] = []) {
        self.fingerprint = fingerprint
        self.metrics = metrics
        self.events = events
    }

    /// Of two copies with one fingerprint, the one with the higher rank counts.
    package var rank: Rank {
        Rank(value: richness.value ^ Rank(install: envelope.install, labels: envelope.labels).value)
    }

    /// The last second that it covers, from which its age is counted.
    package var lastDate: Timestamp? {
        metrics?.lastDate ?? metrics?.date ?? events.first?.lastDate ?? events.first?.date
    }

    /// A number for one of its events that no other event has, and that is the same in files and in every store.
    package func serial(ofEvent index: Int) -> Int64 {
        Int64((fingerprint.high &+ UInt64(index) &* 0x9e37_79b9_7f4a_7c15) >> 1)
    }

    /// Takes the install and the labels that it lacks from an envelope around it. Returns a warning if labels were lost.
    @discardableResult
    package mutating func wrap(in outer: Envelope) -> String? {
        guard outer != Envelope() else { return nil }
        var kept = Context(source: .metrickit)
        var warning = kept.add(labels: envelope.inside(outer).labels)
        envelope = Envelope(
            install: envelope.install ?? outer.install,
            labels: Dictionary(kept.labels.map { ($0, $1) }) { first, _ in first })
        metrics?.add(labels: envelope.labels)
        metrics?.assign(to: envelope.install)
        for index in events.indices {
            events[index].install = envelope.install
            warning = events[index].context.add(labels: envelope.labels) ?? warning
        }
        return warning
    }
}
