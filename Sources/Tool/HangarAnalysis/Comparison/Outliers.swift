import HangarModel

/// The few cells, each a device model and OS version on one day, whose values are so extreme that they make most of a
/// figure's noise. They are chosen without regard to their side, so leaving them out favours neither release.
struct Outliers {
    /// Of the payloads in which the figure is above zero. On a single day, one popular model can be a tenth of them.
    private static let largestShare: Double = 0.2

    let cells: Set<GroupKey>
    /// All that give the figure in those cells, since sums cannot tell which of them are the extreme ones.
    let payloads: Pair<Int>

    /// Takes the most cells of which each has more squared distance from its side's mean than all the rest together.
    init?(_ measure: CohortTotals.Measure, in entries: Pair<[Strata.Entry]>) {
        let series = CohortTotals.MeasureSeries(measure)
        let spreads: [(entry: Strata.Entry, spread: Double)] = entries.both
            .flatMap { side in Self.spreads(of: measure, in: side) }
            .sorted { $0.spread < $1.spread }
        let counts: [Int] = spreads.map { $0.entry.cell.amount(in: series).payloads }
        let all: Int = counts.reduce(0, +)
        var below: (spread: Double, payloads: Int) = (0, 0)
        var first: Int?
        for index in spreads.indices {
            let outweighsRest = below.spread > 0 && spreads[index].spread > below.spread
            if outweighsRest, Double(all - below.payloads) <= Double(all) * Self.largestShare {
                first = index
                break
            }
            below.spread += spreads[index].spread
            below.payloads += counts[index]
        }
        guard let first else { return nil }
        let cells = Set<GroupKey>(spreads[first...].map(\.entry.key))
        self.cells = cells
        payloads = entries.map { side in
            side.reduce(0) { $0 + (cells.contains($1.key) ? $1.cell.use(of: measure).payloads : 0) }
        }
    }

    /// Each cell's squared distance from the mean of its side.
    private static func spreads(of measure: CohortTotals.Measure, in side: [Strata.Entry])
        -> [(entry: Strata.Entry, spread: Double)]
    {
        let series = CohortTotals.MeasureSeries(measure)
        let whole = Moments(measure, over: side)
        let mean = whole.use > 0 ? whole.amount / whole.use : 0
        return side.map { (entry: $0, spread: Moments(series, of: $0.cell).residual(at: mean)) }
    }
}
