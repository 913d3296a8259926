/// One metric payload that came with an install id, cut down to what a comparison divides.
package struct InstallDay: Sendable {
    package let install: Int64
    package let lot: Int
    /// It has the values of `CohortTotals.dimensions`.
    package let key: GroupKey
    private let sums: [(series: Int, value: Double)]

    /// Nil for a payload that a comparison leaves out.
    package init?(install: Int64, lot: Int, key: GroupKey, terms: some Sequence<(series: Int, value: Double)>) {
        self.install = install
        self.lot = lot
        self.key = key
        sums = terms.filter { Series(number: $0.series).isUseOrAmount }
        guard !sums.isEmpty else { return nil }
    }

    package init?(_ metrics: Metrics, install: Int64, lot: Int, key: GroupKey) {
        let terms = Terms(metrics, choosing: .cohort).own.lazy.map { (series: $0.series.number, value: $0.value) }
        self.init(install: install, lot: lot, key: key, terms: terms)
    }

    /// Both are 0 where the payload does not give the figure.
    package func sums(in series: CohortTotals.MeasureSeries) -> (use: Double, amount: Double) {
        var found = (use: 0.0, amount: 0.0)
        for sum in sums {
            if sum.series == series.use.number { found.use = sum.value }
            if sum.series == series.amount.number { found.amount = sum.value }
        }
        return found
    }
}

/// A choice of installs. Each install is in one of about a million lots, by a hash that is the same in files and in every
/// store. So the lowest lots are a fair sample, and the same one everywhere.
package struct InstallLots: Sendable {
    /// Lots are numbered from 1. A store has 0 for a payload with no id.
    package static let count: Int = 1 << Report.Rank.tieBits
    package static let all = InstallLots(upTo: count)

    package let highest: Int
    /// Lots that are taken although they are higher.
    package let others: Set<Int>

    package init(upTo highest: Int, and others: Set<Int> = []) {
        self.highest = highest
        self.others = others
    }

    package func contains(_ lot: Int) -> Bool { lot <= highest || others.contains(lot) }
}

extension Install {
    package var lot: Int { Int(tieBreak) + 1 }
}
