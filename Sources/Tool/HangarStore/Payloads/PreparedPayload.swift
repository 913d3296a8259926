import Foundation
import HangarModel

/// A payload in the form in which either engine stores it. It is small, and is made on the thread that read the payload.
package struct PreparedPayload: Sendable {
    package let fingerprint: Report.Fingerprint
    let rank: Report.Rank
    /// The last second that it covers.
    let lastDate: Timestamp?
    var original: Original
    /// The payload's own figures first, and then its states'.
    let metrics: [MetricFact]
    let events: [EventFact]
    let systemNames: [(library: Binary, ranges: Set<NamedRange>)]
    /// Apple's figures, where it has those.
    let published: Setting?

    /// 0 where it came with no id.
    var install: Int64 { original.envelope.install?.number ?? 0 }
    var lot: Int64 { Int64(original.envelope.install?.lot ?? 0) }
    /// The moment from which retention counts the payload's age.
    func age(storedAt now: Timestamp) -> Timestamp { lastDate ?? original.stored ?? now }

    package var hasMetrics: Bool { !metrics.isEmpty }
    package var eventCount: Int { events.count }
    /// Its crashes and kills.
    package var crashCount: Int { events.count { Kind.countedExits.contains($0.kind) } }

    /// Roughly its bytes of memory.
    package var size: Int {
        let bodies = metrics.map(\.body) + events.map(\.body)
        return bodies.reduce(original.compressedText.count + 400) { $0 + $1.count + 400 }
    }
}

/// Where and when a fact is from: all that filters and groupings go by.
struct Coordinates: Sendable {
    let context: Context
    let date: Timestamp?
    let lastDate: Timestamp?
}

struct MetricFact: Sendable {
    let coordinates: Coordinates
    let spansVersions: Bool
    /// For one of a payload's states, its label's key.
    var stateKey: String?
    /// For a whole payload, the keys for which it has states.
    var splitKeys: Set<String> = []
    let body: [UInt8]

    init(_ metrics: Metrics) {
        coordinates = Coordinates(context: metrics.context, date: metrics.date, lastDate: metrics.lastDate)
        spansVersions = metrics.spansVersions
        body = Packer.pack { $0.metrics(metrics) }
    }
}

struct EventFact: Sendable {
    let coordinates: Coordinates
    let kind: Kind
    let serial: Int64
    /// Which diagnostic it is a copy of, or 0, and how good a copy.
    let content: Int64
    let rank: Report.Rank
    /// Its weight over a random fraction. The events above some priority are a sample that is fair to weight.
    let priority: Double
    /// The binaries whose symbols could change its causes.
    let builds: [Int64]
    let body: [UInt8]

    init(_ event: Event, serial: Int64) {
        coordinates = Coordinates(context: event.context, date: event.date, lastDate: event.lastDate)
        kind = event.kind
        self.serial = serial
        content = DiagnosticCopy(event)?.content ?? 0
        rank = event.rank
        priority = (event.weight ?? 0) / ((Double(serial >> 11) + 1) * 0x1p-52)
        builds = Set(event.binaries.compactMap(\.id).map(Naming.number)).sorted()
        body = Packer.pack { $0.event(event) }
    }
}

/// Turns reports into what a store keeps. One thread uses it at a time.
package final class PayloadPreparer {
    private let key: InstallKey
    private let compressor = Compressor()

    package init(key: InstallKey) {
        self.key = key
    }

    /// The report must have its text. `path` starts with `file`, and is longer inside an archive.
    package func prepare(_ report: Report, file: String, path: String) -> PreparedPayload {
        let install = report.envelope.install.map(key.hashed)
        let original = Original(
            file: file, entry: String(decoding: path.utf8.dropFirst(file.utf8.count), as: UTF8.self),
            envelope: Envelope(install: install, labels: report.envelope.labels),
            compressedText: report.text.withUnsafeBytes(compressor.compress))
        let events = report.events.enumerated().map { index, event in
            var event = event
            event.install = install
            return EventFact(event, serial: report.serial(ofEvent: index))
        }
        return PreparedPayload(
            fingerprint: report.fingerprint, rank: report.rank, lastDate: report.lastDate, original: original,
            metrics: report.metrics.map(Self.facts) ?? [], events: events,
            systemNames: report.events.flatMap(\.systemNames).map { ($0.key, $0.value) },
            published: report.published.flatMap { try? JSONEncoder().encode($0) }.map {
                Setting(rank: report.serial(ofEvent: 0), value: Array($0))
            })
    }

    private static func facts(of metrics: Metrics) -> [MetricFact] {
        var whole = MetricFact(metrics)
        whole.splitKeys = Set(metrics.states.map(\.key))
        let parts = metrics.states.map { state in
            var part = MetricFact(state.metrics)
            part.stateKey = state.key
            return part
        }
        return [whole] + parts
    }
}
