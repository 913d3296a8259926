import HangarDigests
import HangarModel

/// Turns payloads into rows for each shard, in the order of `ClickHouseSchema`'s columns.
struct PayloadRows {
    /// Each day from 2015 to 2044 is a partition. Any other date is a wrong clock's, and shares partition 0 with what has none.
    private static let plausibleDays: Range<Day> = 16_436..<27_394

    private(set) var originals: [Packer]
    private(set) var metrics: [Packer]
    private(set) var events: [Packer]
    private(set) var payloads: [Packer]
    private(set) var names: SystemNameRows
    private(set) var dictionary = DictionaryWriter()
    private let generation: UInt64

    init(shards: Int, generation: UInt64) {
        let empty = [Packer](repeating: Packer(), count: shards)
        originals = empty
        metrics = empty
        events = empty
        payloads = empty
        self.generation = generation
        names = SystemNameRows(generation: generation)
    }

    /// The copies of a diagnostic must meet on one shard, whichever payloads they came in.
    static func shard(low: Int64, content: Int64, of shards: Int) -> Int {
        Int(UInt64(bitPattern: content == 0 ? low : content >> 1) % UInt64(shards))
    }

    mutating func add(_ payload: PreparedPayload, at now: Timestamp, sequence: Int64) throws {
        let low = Int64(bitPattern: payload.fingerprint.low)
        let shard = Self.shard(low: low, content: 0, of: payloads.count)
        let start = columns(of: payload, at: now)
        payloads[shard].row(start)
        let record = payload.original.record(storedAt: now, sequence: sequence)
        originals[shard].row(start + [Int64(record.count)], strings: [record])

        for (ordinal, fact) in payload.metrics.enumerated() {
            let tags = dictionary.tags(of: fact.coordinates.context, splitBy: fact.splitKeys)
            let part = fact.stateKey.map { dictionary.id(of: .label($0)) } ?? 0
            metrics[shard].row(
                start + columns(of: fact.coordinates, ordinal) + [part, fact.spansVersions ? 1 : 0, payload.lot],
                lists: [tags.keys, tags.values])
            let figures = try fact.body.withUnsafeBytes { try Unpacker.unpack($0) { $0.metrics() } }
            for choice in [SeriesChoice.report, .cohort] { metrics[shard].terms(Terms(figures, choosing: choice)) }
        }
        for (ordinal, fact) in payload.events.enumerated() {
            let tags = dictionary.tags(of: fact.coordinates.context)
            let own = [
                Int64(fact.kind.code), fact.serial, fact.content, Int64(fact.rank.value),
                Int64(fact.priority.bitPattern), sequence, 0,
            ]
            events[Self.shard(low: low, content: fact.content, of: events.count)].row(
                start + columns(of: fact.coordinates, ordinal) + own,
                strings: [Array(payload.original.file.utf8), Array(payload.original.entry.utf8), fact.body],
                lists: [tags.keys, tags.values, fact.builds, [], [], []])
        }
        for (library, ranges) in payload.systemNames {
            if let id = library.id, let name = library.name { names.add(ranges, in: id, named: name) }
        }
    }

    private mutating func columns(of payload: PreparedPayload, at now: Timestamp) -> [Int64] {
        let period = payload.lastDate.map(\.day).flatMap { Self.plausibleDays.contains($0) ? $0 : nil } ?? 0
        let fingerprint = [payload.fingerprint.high, payload.fingerprint.low].map(Int64.init(bitPattern:))
        let facts =
            payload.metrics.map { ($0.coordinates, Int64(-1)) } + payload.events.map { ($0.coordinates, $0.content) }
        let keys = facts.flatMap { coordinates, content -> [Int64] in
            [dictionary.account(of: coordinates.context), coordinates.date?.day ?? 0, content]
        }
        let place = (fingerprint + [period] + keys).withUnsafeBytes(checksum) & .max
        let standing = Int64(bitPattern: generation << Report.Rank.bitWidth | payload.rank.value)
        return [period] + fingerprint + [standing, place, payload.age(storedAt: now), payload.install]
    }

    private mutating func columns(of coordinates: Coordinates, _ ordinal: Int) -> [Int64] {
        let date = coordinates.date ?? 0
        let place = [
            Int64(ordinal), coordinates.context.release.appNumber, dictionary.account(of: coordinates.context),
        ]
        return place + [coordinates.date == nil ? 0 : 1, date.day, date, max(date, coordinates.lastDate ?? date)]
    }
}

extension Packer {
    /// RowBinary has the packer's own lengths, strings and lists.
    mutating func row(_ integers: [Int64], strings: [[UInt8]] = [], lists: [[Int64]] = []) {
        for integer in integers { word(integer) }
        for string in strings { blob(string) }
        for list in lists { words(list) }
    }

    /// The five lists of a nested column. The bin is one more than the term's, or 0 in a series with no percentiles.
    fileprivate mutating func terms(_ terms: Terms) {
        var all = terms.own.map { (signpost: [UInt8](), term: $0) }
        for (name, terms) in terms.signposts {
            let packed = Packer.pack { packer in
                packer.text(name.category)
                packer.text(name.name)
            }
            all += terms.map { (packed, $0) }
        }
        list(all) { $0.blob($1.signpost) }
        list(all) { $0.fixed(UInt16($1.term.series.number)) }
        list(all) { $0.fixed(UInt16($1.term.series.hasPercentiles ? $1.term.bin + 1 : 0)) }
        list(all) { $0.fixed($1.term.value.bitPattern) }
        list(all) { $0.fixed($1.term.count) }
    }
}
