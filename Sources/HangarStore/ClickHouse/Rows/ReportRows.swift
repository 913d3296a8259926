import HangarModel

/// Turns payloads into rows of `payloads`, and gathers what those rows refer to.
struct ReportRows {
    private typealias Term = (series: UInt64, value: Double, times: UInt64)

    private(set) var shards: [Packer]
    private(set) var contexts: Labels = Labels()
    private(set) var series: Labels = Labels()
    private(set) var names: SystemNameRows

    private let generation: UInt64
    private var contextIDs: [Context: UInt64] = [:]
    private var seriesIDs: [Context: [Series: UInt64]] = [:]

    init(shards: Int, generation: UInt64) {
        self.shards = [Packer](repeating: Packer(), count: shards)
        self.generation = generation
        names = SystemNameRows(generation: generation)
    }

    /// Its events are numbered from `sequence` on.
    mutating func add(_ report: Report, of document: Document, stored: Timestamp, sequence: UInt64) {
        var row: Packer = Packer()
        for number in [report.fingerprint.high, report.fingerprint.low, generation] { row.fixed(number) }
        // Of the rows with one fingerprint, the table keeps the highest: the latest generation's richest copy.
        row.fixed(generation << Report.Rank.bitWidth | report.rank.value)
        row.fixed(stored)
        row.fixed(report.date ?? stored)
        row.text(document.file)
        row.text(document.entry)
        write(report.metrics, to: &row)
        write(report.events, from: sequence, to: &row)
        shards[report.fingerprint.shard(of: shards.count)].raw(row.bytes)
    }

    private mutating func write(_ metrics: Metrics?, to row: inout Packer) {
        row.flag(metrics != nil)
        row.flag(metrics?.spansVersions ?? false)
        row.fixed(metrics.map { id(of: $0.context) } ?? 0)
        row.flag(metrics?.date != nil)
        row.fixed(metrics?.date ?? 0)
        row.fixed(metrics?.lastDate ?? metrics?.date ?? 0)
        row.fixed(CohortTotals.day(of: metrics?.date ?? 0))

        let terms: [Term] = metrics.map { self.terms(of: $0) } ?? []
        row.list(terms) { $0.fixed($1.series) }
        row.list(terms) { $0.fixed($1.times == 0 ? .max : Distribution.binNumber(of: $1.value)) }
        row.list(terms) { $0.float($1.value) }
        row.list(terms) { $0.fixed($1.times) }

        // Each of these weights was made from one double, and so is one exactly.
        let parts: [CohortTotals.Cell.Part] = metrics.map(CohortTotals.Cell.parts) ?? []
        row.list(parts) { $0.fixed($1.place.code) }
        row.list(parts) { $0.flag($1.amount.payloads > 0) }
        row.list(parts) { $0.float($1.use.sum.double) }
        row.list(parts) { $0.float($1.use.squares.double) }
        row.list(parts) { $0.float($1.amount.sum.double) }
        row.list(parts) { $0.float($1.amount.squares.double) }
        row.list(parts) { $0.float($1.amount.products.double) }
    }

    private mutating func write(_ events: [Event], from sequence: UInt64, to row: inout Packer) {
        row.list(events.indices) { $0.fixed(sequence + UInt64($1)) }
        row.list(events) { $0.fixed(id(of: $1.context)) }
        row.list(events) { $0.flag($1.date != nil) }
        row.list(events) { $0.fixed($1.date ?? 0) }
        row.list(events) { $0.fixed($1.lastDate ?? $1.date ?? 0) }
        row.list(events) { $0.fixed(UInt8($1.kind.code)) }
        row.list(events) { row, event in
            row.blob(
                Packer.pack {
                    $0.list(event.binaries) { $0.binary($1) }
                    $0.event(event, binaries: event.binaries.indices.map(Int64.init))
                })
        }
        for (binary, ranges) in events.flatMap(\.systemNames) {
            if let id = binary.id, let name = binary.name { names.add(ranges, in: id, named: name) }
        }
    }

    private mutating func terms(of metrics: Metrics) -> [Term] {
        let account: Context = metrics.context.account
        var ids: [Series: UInt64] = seriesIDs.removeValue(forKey: account) ?? [:]
        var terms: [Term] = []
        var last: (series: Series, id: UInt64)?
        Series.forEachTerm(of: metrics) { kind, value, times in
            if last?.series != kind {
                if ids[kind] == nil {
                    ids[kind] = series.id { $0.series(AccountSeries(account: account, series: kind)) }
                }
                last = ids[kind].map { (kind, $0) }
            }
            if let last { terms.append((last.id, value, times)) }
        }
        seriesIDs[account] = ids
        return terms
    }

    private mutating func id(of context: Context) -> UInt64 {
        if let known = contextIDs[context] { return known }
        let id: UInt64 = contexts.id { $0.context(context) }
        contextIDs[context] = id
        return id
    }
}

extension Report.Fingerprint {
    func shard(of count: Int) -> Int { Int(low % UInt64(count)) }
}
