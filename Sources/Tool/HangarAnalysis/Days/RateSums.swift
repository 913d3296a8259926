import HangarModel

/// The sums behind one figure, over some payloads, beside the amount that their devices usually have.
struct RateSums: Sendable {
    private(set) var payloads: Double = 0
    private(set) var use: Double = 0
    private(set) var amount: Double = 0
    /// What the use would give at the usual rate. Until `expecting` has been called, that rate is 1.
    private(set) var expected: Double = 0
    private var amountSquares: Double = 0
    private var expectedSquares: Double = 0
    private var products: Double = 0

    init() {}

    init(_ series: CohortTotals.MeasureSeries, of cell: CohortTotals.Cell) {
        let cellUse = cell.use(in: series)
        let cellAmount = cell.amount(in: series)
        payloads = Double(cellUse.payloads)
        use = cellUse.sum.double
        expected = use
        expectedSquares = cellUse.squares.double
        amount = cellAmount.sum.double
        amountSquares = cellAmount.squares.double
        products = cellAmount.products.double
    }

    /// The amount as a multiple of what was expected.
    var level: Double { expected > 0 ? amount / expected : 0 }

    /// How much of the amount one independent observation is, with the amounts squared as they are.
    var uncentredDispersion: Double { amount > 0 ? amountSquares / amount : 0 }

    /// The sum over payloads of their squared distance from the common level.
    var residual: Double { max(0, amountSquares - 2 * level * products + level * level * expectedSquares) }

    /// The residual or, for a count, the squares as they are: 500 exits in one payload are one observation.
    func spread(isCount: Bool) -> Double { isCount ? amountSquares : residual * payloads / max(1, payloads - 1) }

    func expecting(_ usualRate: Double) -> RateSums {
        var sums = self
        sums.expected *= usualRate
        sums.products *= usualRate
        sums.expectedSquares *= usualRate * usualRate
        return sums
    }

    /// With a usual rate of 1 again, so that its level is the plain rate.
    var byUseAlone: RateSums { expected > 0 ? expecting(use / expected) : self }

    static func += (total: inout RateSums, more: RateSums) {
        total.payloads += more.payloads
        total.use += more.use
        total.amount += more.amount
        total.expected += more.expected
        total.amountSquares += more.amountSquares
        total.expectedSquares += more.expectedSquares
        total.products += more.products
    }
}

extension Sequence<RateSums> {
    var total: RateSums { reduce(into: RateSums(), +=) }
}

extension Sequence<Pair<RateSums>> {
    /// Both sides' levels over the groups that have both, with Mantel and Haenszel's weights. `dispersions` says how
    /// much of each side's amount one independent observation is. Nil where no group has both sides, or neither has any
    /// amount.
    func levels(dispersions: Pair<Double>) -> Pair<Estimate>? {
        var levels = Pair<Double>(0, 0)
        var steps = Pair<Double>(0, 0)
        var allWeight: Double = 0
        for group in self where group.base.expected > 0 && group.candidate.expected > 0 {
            let weight = Pair(group.base.expected, group.candidate.expected).mantelHaenszelWeight
            levels = levels.map(with: group) { $0 + weight * $1.level }
            steps = steps.map(with: group) { $0 + weight * weight / $1.expected }
            allWeight += weight
        }
        guard levels.base + levels.candidate > 0, dispersions.base > 0, dispersions.candidate > 0 else { return nil }
        let scaledSteps = steps.map(with: dispersions) { $0 * $1 / allWeight / allWeight }
        return levels.map(with: scaledSteps) { Estimate(value: $0 / allWeight, step: $1) }
    }
}
