/// How much slower one side was, over pairs of rounds. The figures are in percent.
struct PairedRounds {
    let count: Int
    let median: Double
    /// The 95% interval of the median.
    let low: Double
    let high: Double

    /// Each ratio is one pair's time with the thing measured, over its time without.
    init(ratios: [Double]) {
        let slowdowns = ratios.map { ($0 - 1) * 100 }.sorted()
        let middle = slowdowns.count / 2
        // The number of pairs below the true median is binomial, with a standard deviation of half the count's root.
        let reach = Int((0.98 * Double(slowdowns.count).squareRoot()).rounded(.up))
        count = slowdowns.count
        median = slowdowns[middle]
        low = slowdowns[middle - reach]
        high = slowdowns[middle + reach]
    }
}
