import HangarModel

/// Sums of 128 bits, as sums of 32-bit pieces, which cannot overflow below four billion rows in a group on one shard.
/// A sum of floats would depend on the order of the rows, and so differ from the other engine's.
enum ExactSum {
    /// Two pieces, to be added up apart.
    static func pieces(ofInteger number: String) -> [String] {
        ["bitShiftRight(\(number), 32)", "bitAnd(\(number), 4294967295)"]
    }

    /// Four pieces. These are the steps of `Weight.init`, each of which is exact.
    static func pieces(ofWeight amount: String) -> [String] {
        let scaled = "least((\(amount)) / 65536, toFloat64(\(1 << 62)))"
        let high = "toUInt64(\(scaled))"
        let low = "toUInt64((\(scaled) - toFloat64(\(high))) * toFloat64(\(UInt64(1) << 63)))"
        return pieces(ofInteger: high) + pieces(ofInteger: low)
    }

    /// The same four pieces, of a weight that is at hand. Its lowest bit is always 0.
    static func pieces(of weight: Weight) -> [Int64] {
        [weight.bits.high, weight.bits.low >> 1].flatMap { [Int64($0 >> 32), Int64($0 & 0xffff_ffff)] }
    }

    /// The result's bits are the integer.
    static func wideInteger(_ sums: some Sequence<Int64>) -> Weight { join(sums, shifts: [32, 0]) }
    static func weight(_ sums: some Sequence<Int64>) -> Weight { join(sums, shifts: [96, 64, 33, 1]) }

    private static func join(_ sums: some Sequence<Int64>, shifts: [Int]) -> Weight {
        var total = Weight.zero
        for (sum, shift) in zip(sums.lazy.map(UInt64.init(bitPattern:)), shifts) {
            let fits = sum.leadingZeroBitCount + 63 >= shift
            total += Weight(bits: fits ? (sum << (shift - 64), sum << shift) : (.max, .max))
        }
        return total
    }
}
