import HangarModel

/// One side's sums for one figure, in one group of like devices.
struct Moments: Sendable {
    let payloads: Int
    let use: Double
    let amount: Double
    let days: ReportingDays
    /// A rare exit that was seen on three days can have come from one device only three times, however long it reported.
    private(set) var daysWithAmount: ReportingDays
    let amountSquares: Double
    private let useSquares: Double
    private let products: Double

    init(_ measure: CohortTotals.Measure, over entries: [Strata.Entry]) {
        var payloads: Int = 0
        var sums: (use: Weight, amount: Weight, products: Weight) = (.zero, .zero, .zero)
        var squares: (use: Weight, amount: Weight) = (.zero, .zero)
        var days: (all: ReportingDays, withAmount: ReportingDays) = (ReportingDays(), ReportingDays())
        let series = CohortTotals.MeasureSeries(measure)
        // An entry is not copied, since threads would then contend for the reference counts of its names.
        for index in entries.indices {
            let day = entries[index].day
            let use = entries[index].cell.use(in: series)
            guard use.payloads > 0 else { continue }
            payloads += use.payloads
            sums.use += use.sum
            squares.use += use.squares
            days.all.add(day, payloads: use.payloads)
            let amount = entries[index].cell.amount(in: series)
            guard amount.payloads > 0 else { continue }
            sums.amount += amount.sum
            sums.products += amount.products
            squares.amount += amount.squares
            days.withAmount.add(day, payloads: amount.payloads)
        }
        self.payloads = payloads
        (self.days, daysWithAmount) = days
        use = sums.use.double
        amount = sums.amount.double
        products = sums.products.double
        useSquares = squares.use.double
        amountSquares = squares.amount.double
    }

    /// One cell's sums, for its residual alone.
    init(_ series: CohortTotals.MeasureSeries, of cell: CohortTotals.Cell) {
        let cellUse = cell.use(in: series)
        let cellAmount = cell.amount(in: series)
        payloads = cellUse.payloads
        use = cellUse.sum.double
        useSquares = cellUse.squares.double
        amount = cellAmount.sum.double
        amountSquares = cellAmount.squares.double
        products = cellAmount.products.double
        days = ReportingDays()
        daysWithAmount = ReportingDays()
    }

    /// The same sums, as a part of a larger group whose devices may have reported on all its days.
    func repeating(as whole: Moments) -> Moments {
        var moments = self
        moments.daysWithAmount = whole.daysWithAmount
        return moments
    }

    /// The sum over payloads of (amount - rate × use)².
    func residual(at rate: Double) -> Double { max(0, amountSquares - 2 * rate * products + rate * rate * useSquares) }

    /// How many payloads of equal use these are worth, with no allowance for repeats.
    var evenPayloads: Double { useSquares > 0 ? use * use / useSquares : 0 }

    /// How many independent payloads of equal use these are worth. One that has nearly all the use is nearly all of them.
    var effectivePayloads: Double { max(1, evenPayloads / days.inflation) }
}

extension Pair<Moments> {
    /// How much the group counts in the common mix.
    var weight: Double { Pair<Double>(base.use, candidate.use).mantelHaenszelWeight }

    /// The smaller side's effective payloads.
    var size: Double { min(base.effectivePayloads, candidate.effectivePayloads) }
}

extension [Pair<Moments>] {
    func total(_ part: (Moments) -> Double) -> Pair<Double> {
        reduce(Pair(0, 0)) { $0.map(with: $1) { $0 + part($1) } }
    }
}
