/// Values from 0 up, with their percentiles. The answers do not depend on the order in which the values came.
///
/// It keeps every value up to `exactLimit` of them. Past that it keeps bins under 0.1% wide, so that its size is bounded.
package struct Distribution: Sendable {
    package struct Bin: Sendable {
        package var count: UInt64
        package var least: Double
        package var most: Double

        package init(count: UInt64 = 0, least: Double = .infinity, most: Double = 0) {
            self.count = count
            self.least = least
            self.most = most
        }
    }

    /// All there is to a distribution, for storing it. The bins are in order; while it is exact, each is one value.
    package typealias Contents = (sum: Weight, count: (high: UInt64, low: UInt64), isExact: Bool, bins: [Bin])

    package static let exactLimit: Int = 1 << 15

    package private(set) var sum: Weight = .zero
    /// Counts near the integer limit add up past it.
    private var wideCount: (high: UInt64, low: UInt64) = (0, 0)

    private var exact: [(value: Double, count: UInt64)] = []
    /// A page of 1,024 bins for each power of two that has occurred, found through its exponent.
    private var pageStarts: [Int32] = []
    private var bins: [Bin] = []

    package init() {}

    package init(_ contents: Contents) {
        (sum, wideCount) = (contents.sum, contents.count)
        guard !contents.isExact else {
            exact = contents.bins.map { ($0.least, $0.count) }
            return
        }
        pageStarts = [Int32](repeating: -1, count: 2048)
        for kept in contents.bins {
            bin(kept.least, count: kept.count)
            bin(kept.most, count: 0)
        }
    }

    package var contents: Contents { (sum, wideCount, pageStarts.isEmpty, ordered) }

    private var ordered: [Bin] {
        exact.sorted { $0 < $1 }.map { Bin(count: $0.count, least: $0.value, most: $0.value) }
            + pageStarts.filter { $0 >= 0 }.flatMap { bins[Int($0)..<Int($0) + 1024].filter { $0.count > 0 } }
    }

    package var count: UInt64 { wideCount.high > 0 ? .max : wideCount.low }

    package var mean: Double { sum.double / (Double(wideCount.high) * 0x1p64 + Double(wideCount.low)) }

    package mutating func add(_ value: Double, count: UInt64 = 1) {
        guard count > 0 else { return }
        wideCount.low &+= count
        if wideCount.low < count { wideCount.high += 1 }
        sum += Weight(value * Double(count))
        guard pageStarts.isEmpty else { return bin(value, count: count) }
        exact.append((value, count))
        guard exact.count > Self.exactLimit else { return }
        pageStarts = [Int32](repeating: -1, count: 2048)
        for entry in exact { bin(entry.value, count: entry.count) }
        exact = []
    }

    /// The values above a limit. Past `exactLimit` values, the limit and the sum are as fine as the bins.
    package func part(above limit: Double) -> (count: UInt64, sum: Weight) {
        var part: (count: UInt64, sum: Weight) = (0, .zero)
        func add(_ value: Double, _ count: UInt64) {
            guard count > 0, value > limit else { return }
            part.count.add(saturating: count)
            part.sum += Weight(value * Double(count))
        }
        for entry in exact { add(entry.value, entry.count) }
        for bin in bins { add(bin.most, bin.count) }
        return part
    }

    /// The same values, with this share of them, the largest, set to zero.
    package func zeroingLargest(_ share: Double) -> Distribution {
        var left = (Double(count) * share).rounded(.up)
        var result = Distribution()
        for bin in ordered.reversed() {
            let zeroed = left >= Double(bin.count) ? bin.count : UInt64(left)
            left -= Double(zeroed)
            result.add(0, count: zeroed)
            result.add(bin.least, count: bin.count - min(zeroed, bin.count))
        }
        return result
    }

    /// The same for two values exactly if they share a bin.
    package static func binNumber(of value: Double) -> UInt32 { UInt32(value.magnitude.bitPattern >> 42) }

    private mutating func bin(_ value: Double, count: UInt64) {
        let exponent: Int = Int(truncatingIfNeeded: value.exponentBitPattern)
        if pageStarts[exponent] < 0 {
            pageStarts[exponent] = Int32(bins.count)
            bins += repeatElement(Bin(), count: 1024)
        }
        let index: Int = Int(pageStarts[exponent]) &+ Int(truncatingIfNeeded: value.significandBitPattern >> 42)
        var bin: Bin = bins[index]
        bin.count.add(saturating: count)
        (bin.least, bin.most) = (min(bin.least, value), max(bin.most, value))
        bins[index] = bin
    }

    /// The values at these fractions of the way through, interpolated between neighbours; nil if there are no values.
    package func percentiles(_ fractions: [Double]) -> [Double]? {
        let ordered: [Bin] = ordered
        guard let last = ordered.last else { return nil }
        let total: Double = ordered.reduce(0) { $0 + Double($1.count) }

        func value(atRank rank: Double) -> Double {
            var passed: Double = 0
            for bin in ordered {
                let size: Double = Double(bin.count)
                if rank < passed + size {
                    return bin.least + (bin.most - bin.least) * (rank - passed) / max(size - 1, 1)
                }
                passed += size
            }
            return last.most
        }

        return fractions.map { fraction in
            let rank: Double = fraction * (total - 1)
            let whole: Double = Double(UInt64(min(rank, 0x1p63)))
            let below: Double = value(atRank: rank < 0x1p53 ? whole : rank)
            return rank < 0x1p53 ? below + (value(atRank: whole + 1) - below) * (rank - whole) : below
        }
    }
}
