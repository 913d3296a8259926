/// An amount from 0 up whose sums are exact, so that they come out the same in any order.
///
/// It is a 128-bit number with 48 bits after the point, and stops at its largest value.
package struct Weight: Hashable, Comparable, Sendable {
    private var high: UInt64
    private var low: UInt64

    package static let zero = Weight(0)

    package init(_ amount: Double) {
        let scaled = amount > 0 ? min(amount, 0x1p78) * 0x1p-16 : 0
        high = UInt64(truncatingIfNeeded: Int64(scaled))
        low = UInt64(truncatingIfNeeded: Int64((scaled - Double(Int64(scaled))) * 0x1p63)) << 1
    }

    package init(bits: (high: UInt64, low: UInt64)) {
        high = bits.high & (.max >> 1)
        low = bits.low
    }

    package var bits: (high: UInt64, low: UInt64) { (high, low) }

    package var double: Double { Double(high) * 0x1p16 + Double(low) * 0x1p-48 }

    /// Its part of a total; 0 of a total of 0.
    package func share(of total: Weight) -> Double { total == .zero ? 0 : double / total.double }

    package static func += (total: inout Weight, other: Weight) {
        let low = total.low.addingReportingOverflow(other.low)
        let high = total.high &+ other.high &+ (low.overflow ? 1 : 0)
        (total.high, total.low) = high >> 63 == 0 ? (high, low.partialValue) : (.max >> 1, .max)
    }

    /// The right side must not be the larger.
    package static func - (left: Weight, right: Weight) -> Weight {
        var rest = left
        rest.low = left.low &- right.low
        rest.high = left.high - right.high - (left.low < right.low ? 1 : 0)
        return rest
    }

    package static func < (left: Weight, right: Weight) -> Bool { (left.high, left.low) < (right.high, right.low) }
}

extension UInt64 {
    /// Stops at the largest value, which gives the same total in any order.
    package func saturating(plus other: UInt64) -> UInt64 { other > .max - self ? .max : self + other }

    package mutating func add(saturating other: UInt64) { self = saturating(plus: other) }
}
