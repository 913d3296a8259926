/// How long some code took when it was last found acceptable.
struct Baseline: Codable, Equatable {
    /// Seconds: the median of its runs, and their median distance from that.
    let median: Double
    let deviation: Double

    /// The slowest that the best of later runs may be. Noise only ever adds time, so the best run is the one to judge.
    func limit(tolerance: Double) -> Double { median * (1 + tolerance) + 3 * deviation }
}

extension Baseline {
    init(_ times: [Double]) {
        let middle: ([Double]) -> Double = { $0.sorted()[$0.count / 2] }
        let median = middle(times)
        self.init(median: median, deviation: middle(times.map { abs($0 - median) }))
    }
}
