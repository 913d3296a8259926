import Foundation
import HangarAnalysis
import HangarModel
import HangarStore
import HangarSymbols

extension Store {
    /// Does ahead of time what makes questions quick: it blames new events, and those whose symbols have changed, and rolls
    /// up the metric payloads of each release that has this many new ones. Answers are the same without it.
    /// `progress` is told how many events have been blamed.
    package func settle(backlog: Int = 1, progress: (Int) throws -> Void = { _ in }) throws {
        let ownership = try ownership()
        let names = try StoreNames(given: SymbolIndex(paths: []), store: self)
        var table = names.siteTable(ownership: ownership)
        var encoder = BlameEncoder(table.blames)
        var blamed = 0
        var inTable = 0
        try blameEvents(under: names.naming(ownership: ownership)) { events in
            // Events come a release at a time, so an old table is mostly of builds that will not come again.
            if inTable > 10_000 || table.siteCount > 50_000 {
                table = names.siteTable(ownership: ownership)
                encoder = BlameEncoder(table.blames)
                inTable = 0
            }
            table.lookUpAddresses(of: events)
            var batch = BlameBatch()
            batch.blames = events.map { event in
                let blame = table.blamer.blame(event)
                return names.hasFailed(for: event) ? nil : encoder.encode(blame)
            }
            batch.entries = encoder.takeEntries()
            names.keepLearnedNames()
            blamed += events.count
            inTable += events.count
            try progress(blamed)
            return batch
        }
        try rollUp(backlog: backlog)
    }

    /// The ownership under which `settle` blames events. A question under any other has to name their stacks again.
    package func ownership() throws -> Ownership {
        guard let setting = try settings(named: .ownership).last else { return Ownership() }
        return try setting.value.withUnsafeBytes { bytes in
            try Unpacker.unpack(bytes) {
                Ownership(mine: $0.list { Glob($0.text()) }, notMine: $0.list { Glob($0.text()) })
            }
        }
    }

    package func prepare(for ownership: Ownership) throws {
        guard try self.ownership() != ownership else { return }
        let value = Packer.pack { packer in
            for globs in [ownership.mine, ownership.notMine] { packer.list(globs) { $0.text($1.pattern) } }
        }
        try keep(Setting(rank: Int64(Date().timeIntervalSince1970 * 1e6), value: value), named: .ownership)
    }
}
