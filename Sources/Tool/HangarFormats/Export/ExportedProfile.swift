import HangarModel

/// Stack tables whose weights may be added: those of one kind and source, and either all real or all simulated.
package struct ExportedProfile: Sendable {
    package let kind: Kind
    package let source: Source
    package let isSimulated: Bool
    /// One for each app.
    package private(set) var tables: [StackTable]

    /// Real before simulated, then by kind, hangs first, then by source, MetricKit first.
    ///
    /// Tables that weigh nothing are left out. Every name goes through `printable`, here and nowhere else, because the
    /// programs that read these formats print names as they find them.
    package static func all(in tables: [StackTable], printable: (String) -> String) -> [ExportedProfile] {
        var all: [ExportedProfile] = []
        for table in tables where (table.total * table.unit.whole.perUnit).rounded() > 0 {
            let series = ExportedProfile(
                kind: table.kind, source: table.source, isSimulated: table.releases.first?.isSimulated ?? false,
                tables: [table.renamed(by: printable)])
            if let index = all.firstIndex(where: { $0.rank == series.rank }) {
                all[index].tables += series.tables
            } else {
                all.append(series)
            }
        }
        return all.sorted { $0.rank < $1.rank }
    }

    /// What the formats that have only whole numbers count.
    package var wholeUnit: String { unit.whole.name }

    var unit: Unit { source.unit(of: kind) }

    private var rank: (Int, Kind, Int) { (isSimulated ? 1 : 0, kind, Source.allCases.firstIndex(of: source) ?? 0) }
}

extension Unit {
    /// Microseconds, since a thin stack would round to no milliseconds, and 64 bits hold only 292 years of nanoseconds.
    var whole: (name: String, perUnit: Double) {
        switch self {
        case .seconds: ("microseconds", 1e6)
        case .share: ("millionths", 1e6)
        default: (rawValue, 1)
        }
    }
}

extension ExportedProfile {
    /// The weight of each row of each table, in `wholeUnit`.
    ///
    /// Each is a step between rounded running totals, so the total is kept, and so is any subtree's to within 1.
    func wholeWeights() throws(ExportError) -> [[Int]] {
        var exact: Double = 0
        var given: Int = 0
        var weights: [[Int]] = Array(repeating: [], count: tables.count)
        for (index, table) in tables.enumerated() {
            for row in table.rows {
                exact += row.weight * unit.whole.perUnit
                guard let due = Int(exactly: exact.rounded()) else { throw .tooHeavy(kind) }
                weights[index].append(due - given)
                given = due
            }
        }
        return weights
    }
}
