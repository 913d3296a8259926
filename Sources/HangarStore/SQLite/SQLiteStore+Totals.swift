import HangarModel

/// Each release's totals are kept up to some report, so that a read has only the payloads after that one to add.
/// They are a cache: whatever removes reports empties it.
extension SQLiteStore {
    /// Fewer payloads than this are added up sooner than the totals are written again.
    private static let backlogLimit: Int64 = 2000

    package func metricTotals(matching filter: Filter) throws -> [Context: MetricTotals] {
        var totals: [Context: MetricTotals] = [:]
        var through: Int64 = 0
        if filter.takesWholeReleases {
            through = try lastInTotals()
            try database.run("SELECT account FROM totals") { row in
                let account: Context = try Unpacker.unpack(row.blob(0)) { $0.context() }
                if filter.admits(account) { totals[account] = try keptTotals(of: account) }
            }
        }
        if filter.omitsSpanningPayloads, totals.values.contains(where: { $0.payloadsSpanningVersions > 0 }) {
            (totals, through) = ([:], 0)
        }
        try forEachMetrics(matching: filter, after: through) { metrics in
            if filter.countsInTotals(metrics) {
                totals[metrics.context.account, default: MetricTotals()].add(metrics)
            }
        }
        return totals
    }

    package func settle() throws { try change(updateTotals) }

    /// Inside the caller's transaction.
    func updateTotals() throws {
        let through: Int64 = try lastInTotals()
        let last: Int64 = try database.integer("SELECT max(report) FROM metrics")
        guard last - through >= Self.backlogLimit else { return }
        var totals: [Context: MetricTotals] = [:]
        try forEachMetrics(matching: Filter(), after: through) { metrics in
            let account: Context = metrics.context.account
            if totals.index(forKey: account) == nil { totals[account] = try keptTotals(of: account) }
            totals[account]?.add(metrics)
        }
        for (account, sums) in totals {
            try database.run(
                "REPLACE INTO totals VALUES (?, ?, ?)", .blob(Packer.pack { $0.context(account) }), .integer(last),
                .blob(Packer.pack { $0.totals(sums) }))
        }
    }

    /// All releases are brought up to the same report, and one with nothing new keeps its older number.
    private func lastInTotals() throws -> Int64 { try database.integer("SELECT max(through) FROM totals") }

    private func keptTotals(of account: Context) throws -> MetricTotals {
        var totals: MetricTotals = MetricTotals()
        try database.run("SELECT body FROM totals WHERE account = ?", .blob(Packer.pack { $0.context(account) })) {
            row in
            totals = try Unpacker.unpack(row.blob(0)) { $0.totals() }
        }
        return totals
    }
}

extension Filter {
    fileprivate var takesWholeReleases: Bool { devices.isEmpty && systems.isEmpty && since == nil && until == nil }
}
