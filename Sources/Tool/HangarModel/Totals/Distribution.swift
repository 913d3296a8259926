/// Values from 0 up, with their sum and their percentiles. The answers do not depend on the order in which the values came.
package struct Distribution: Sendable {
    package typealias Entry = (value: Double, count: UInt64)

    package private(set) var sum: Weight = .zero
    /// How many values there are, as the bits of a 128-bit number: counts near the integer limit add up past it.
    package private(set) var wideCount: Weight = .zero
    /// The values, as they came or rounded. Both are empty in a series that needs no percentiles.
    private var exact: [Entry] = []
    package var rounded = RoundedCounts()

    package init() {}

    package var count: UInt64 { wideCount.bits.high > 0 ? .max : wideCount.bits.low }
    package var mean: Double { sum.double / (Double(wideCount.bits.high) * 0x1p64 + Double(wideCount.bits.low)) }

    package mutating func add(_ value: Double, count: UInt64 = 1) {
        add(sum: Weight(value * Double(count)), wideCount: Weight(bits: (0, count)))
        keep(value, count: count)
    }

    /// Adds to the totals alone. The values behind them come through `keep`, or go into `rounded`.
    package mutating func add(sum more: Weight, wideCount moreCount: Weight) {
        sum += more
        wideCount += moreCount
    }

    package mutating func keep(_ value: Double, count: UInt64) {
        if count > 0 { exact.append((value, count)) }
    }

    @inline(__always)
    mutating func add(_ term: Term, _ precision: Precision) {
        add(sum: term.weight, wideCount: Weight(bits: (0, term.count)))
        guard term.series.hasPercentiles else { return }
        switch precision {
        case .exact: keep(term.value, count: term.count)
        case .rounded: rounded.add(term.count, to: term.bin)
        }
    }

    mutating func add(_ other: Distribution) {
        add(sum: other.sum, wideCount: other.wideCount)
        exact += other.exact
        other.rounded.forEachBin { rounded.add($1, to: $0) }
    }

    mutating func round() {
        for entry in exact { rounded.add(entry.count, to: RoundedCounts.bin(of: entry.value)) }
        exact = []
    }

    /// Each distinct value once, in rising order.
    private var entries: [Entry] {
        var entries: [Entry] = []
        rounded.forEachBin { entries.append((RoundedCounts.value(of: $0), $1)) }
        guard !exact.isEmpty else { return entries }
        return (entries + exact).sorted { $0.value < $1.value }.reduce(into: []) { merged, entry in
            if merged.last?.value == entry.value {
                merged[merged.count - 1].count.add(saturating: entry.count)
            } else {
                merged.append(entry)
            }
        }
    }

    /// The values above a limit.
    package func part(above limit: Double) -> (count: UInt64, sum: Weight) {
        entries.filter { $0.value > limit }.reduce(into: (count: 0, sum: .zero)) { part, entry in
            part.count.add(saturating: entry.count)
            part.sum += Weight(entry.value * Double(entry.count))
        }
    }

    /// The same values, with this share of them, the largest, set to zero.
    package func zeroingLargest(_ share: Double) -> Distribution {
        var left = (Double(count) * share).rounded(.up)
        var result = Distribution()
        for entry in entries.reversed() {
            let zeroed = left >= Double(entry.count) ? entry.count : UInt64(left)
            left -= Double(zeroed)
            result.add(0, count: zeroed)
            result.add(entry.value, count: entry.count - min(zeroed, entry.count))
        }
        return result
    }

    /// The values at these fractions of the way through, interpolated between neighbours; nil if there are no values.
    package func percentiles(_ fractions: [Double]) -> [Double]? {
        let entries = entries
        guard let last = entries.last else { return nil }
        let total = entries.reduce(0) { $0 + Double($1.count) }
        func value(atRank rank: Double) -> Double {
            var passed = 0.0
            for entry in entries {
                passed += Double(entry.count)
                if rank < passed { return entry.value }
            }
            return last.value
        }
        return fractions.map { fraction in
            let rank = fraction * (total - 1)
            let whole = rank.rounded(.down)
            let below = value(atRank: whole)
            return below + (value(atRank: whole + 1) - below) * (rank - whole)
        }
    }
}

extension Distribution: Equatable {
    package static func == (left: Distribution, right: Distribution) -> Bool {
        left.sum == right.sum && left.wideCount == right.wideCount && left.entries.elementsEqual(right.entries, by: ==)
    }
}
