extension UInt64 {
    /// Stops at the largest value, which gives the same total in any order.
    package func saturating(plus other: UInt64) -> UInt64 { other > .max - self ? .max : self + other }

    package mutating func add(saturating other: UInt64) { self = saturating(plus: other) }
}
