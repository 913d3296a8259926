import Foundation

/// SplitMix64: one seed gives the same numbers on every machine.
package struct SeededRandom: RandomNumberGenerator, Sendable {
    private var state: UInt64

    package init(seed: UInt64) {
        state = seed
    }

    package mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        var mixed = (state ^ state >> 30) &* 0xbf58_476d_1ce4_e5b9
        mixed = (mixed ^ mixed >> 27) &* 0x94d0_49bb_1331_11eb
        return mixed ^ mixed >> 31
    }
}

// Written out, because the standard library does not promise to keep its ways of drawing from a generator.
extension SeededRandom {
    /// One of many unrelated streams from a seed, so that drawing more from one leaves the others as they were.
    package init(seed: UInt64, stream: Int) {
        self.init(seed: Self.hash(seed, stream))
    }

    package static func hash(_ seed: UInt64, _ value: Int) -> UInt64 {
        var outer = SeededRandom(seed: seed)
        var inner = SeededRandom(seed: outer.next() ^ UInt64(truncatingIfNeeded: value))
        return inner.next()
    }

    package static func hash(_ text: String) -> UInt64 {
        text.utf8.reduce(0) { hash($0, Int($1)) }
    }

    /// Above 0 and below 1.
    package mutating func fraction() -> Double { (Double(next() >> 12) + 0.5) * 0x1p-52 }

    package mutating func chance(_ probability: Double) -> Bool { fraction() < probability }

    package mutating func integer(in range: ClosedRange<Int>) -> Int {
        range.lowerBound + Int(next() % UInt64(range.count))
    }

    mutating func element<Element>(of elements: [Element]) -> Element {
        elements[integer(in: 0...elements.count - 1)]
    }

    /// An index, each as likely as its weight.
    package mutating func index(weightedBy weights: [Double]) -> Int {
        var rest = fraction() * weights.reduce(0, +)
        for index: Int in weights.indices {
            rest -= weights[index]
            if rest < 0 { return index }
        }
        return weights.count - 1
    }

    /// `spread` is the standard deviation of the logarithm.
    mutating func logNormal(median: Double, spread: Double) -> Double {
        let normal = (-2 * log(fraction())).squareRoot() * cos(2 * .pi * fraction())
        return median * exp(spread * normal)
    }

    mutating func wholeLogNormal(median: Double, spread: Double) -> Int {
        Int(logNormal(median: median, spread: spread).rounded())
    }

    package mutating func poisson(mean: Double) -> Int {
        // Waiting times are summed, since the usual product of fractions underflows at large means.
        var count = 0
        var elapsed = -log(fraction())
        while elapsed < mean {
            count += 1
            elapsed -= log(fraction())
        }
        return count
    }
}
