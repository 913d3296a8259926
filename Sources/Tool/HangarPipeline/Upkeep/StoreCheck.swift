import HangarModel
import HangarStore

/// Whether a store is whole: its database, its originals, the facts that should follow from those, and its symbol files.
package struct StoreCheck {
    package let location: String
    /// What was found, in sentences.
    package private(set) var faults: [String] = []
    /// Nil where they could not be counted.
    package private(set) var payloads: Int?
    package private(set) var symbolFiles: Int?
    package private(set) var isRepaired: Bool = false
    /// What a repair could not bring back.
    package private(set) var lost: [String] = []

    private struct Counts: Equatable {
        var payloads: Int = 0
        var metrics: Int = 0
        var events: Int = 0

        var description: String { "\(payloads) payloads, \(metrics) with metrics, and \(events) events" }

        func lies(between first: Counts, and last: Counts) -> Bool {
            [\Counts.payloads, \.metrics, \.events].allSatisfy { count in
                let ends = [first[keyPath: count], last[keyPath: count]].sorted()
                return (ends[0]...ends[1]).contains(self[keyPath: count])
            }
        }
    }

    /// It changes nothing. `progress` is told how many payloads have been read.
    package init(at location: String, open: () throws -> any Store, progress: @escaping (Int) -> Void = { _ in }) throws
    {
        self.location = location
        guard let store = try noticingDamage(open) else { return }
        faults += try noticingDamage(store.structuralFaults) ?? []
        let rereader = Rereader(progress: progress)
        if let (facts, mismatch) = try noticingDamage({
            try Self.compareFactsWithOriginals(in: store, rereader: rereader)
        }) {
            payloads = facts.payloads
            if let mismatch, rereader.damaged.isEmpty { faults.append(mismatch) }
        }
        faults += rereader.damaged.map { "Cannot be read: \($0)" }
        let files = try noticingDamage(store.symbolFiles)
        symbolFiles = files?.count
        for file in files ?? [] { try noticingDamage { try store.fetch(file) } }
    }

    /// Rebuilds the facts from the originals, and drops the symbol files that are damaged.
    /// The store should have been opened for salvaging.
    package mutating func repair(_ store: any Store, with rereader: Rereader) throws {
        payloads = try store.reread(with: rereader)
        lost = rereader.damaged.map(\.sentenceCased)
        for file in try store.symbolFiles() {
            do {
                try store.fetch(file)
            } catch let error as StoreError where error.cause == .damage {
                try store.remove(file)
                lost.append("The symbols for \(file.name), \(file.id)")
            }
        }
        symbolFiles = try store.symbolFiles().count
        isRepaired = true
    }

    /// ClickHouse has no snapshots, so the facts are counted before and after the originals are read.
    private static func compareFactsWithOriginals(in store: any Store, rereader: Rereader) throws -> (
        facts: Counts, mismatch: String?
    ) {
        let key = try store.installKey()
        var originals = Counts()
        let before = try store.readFacts { facts in
            let counts = try counts(in: facts)
            try store.forEachOriginal(damaged: rereader.passOver) { batch in
                for payload in rereader.payloads(in: batch, key: key) {
                    originals.payloads += 1
                    originals.metrics += payload.hasMetrics ? 1 : 0
                    originals.events += payload.eventCount
                }
            }
            return counts
        }
        guard originals != before, try !originals.lies(between: before, and: store.readFacts(counts)) else {
            return (before, nil)
        }
        return (before, "Its facts have \(before.description), and its originals give \(originals.description)")
    }

    private static func counts(in facts: FactReader) throws -> Counts {
        let metrics = try facts.aggregate(Filter(), groupBy: MetricQuery(.counts, by: [])).values.reduce(0) {
            $0 + $1.rows
        }
        return Counts(payloads: try facts.census().payloads, metrics: metrics, events: try facts.countEvents(Filter()))
    }

    @discardableResult
    private mutating func noticingDamage<Value>(_ step: () throws -> Value) throws -> Value? {
        do {
            return try step()
        } catch let error as StoreError where error.cause == .damage {
            let detail = error.reason.trimmingPrefix(StoreError.damageOpening)
            let fault = String(detail).sentenceCased
            if !faults.contains(fault) { faults.append(fault) }
            return nil
        }
    }
}
