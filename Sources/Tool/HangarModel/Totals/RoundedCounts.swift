/// How often each value occurred, after rounding to three significant digits. That moves a value by 0.5% at most, and
/// leaves a round one, such as 800 ms, as it is.
///
/// The rounded values are numbered in order, and each number is called a bin. Stores keep those numbers.
@usableFromInline
package struct RoundedCounts: Sendable {
    private typealias Entry = (bin: Int32, count: UInt64)

    private static let binsInDecade: Int = 900
    private static let lowestExponent: Int = -9
    private static let powersOfTen = [Double](sequence(first: 1.0) { $0 * 10 }.prefix(32))
    /// Bin 0 is for zero, and for what is too small to tell from it.
    package static let binLimit: Int = 1 + 36 * binsInDecade
    /// A list of this length takes about as much memory as a table for three decades.
    private static let longestList: Int = 1024

    private var zeros: UInt64 = 0
    /// While they are few, the counts are listed as they came.
    private var list: [Entry] = []
    private var isListInOrder: Bool = true
    /// After that, a count for every bin from `firstBin` on.
    @usableFromInline var table: [UInt64] = []
    @usableFromInline var firstBin: Int = 0

    package static func bin(of value: Double) -> Int {
        guard value >= 1e-9 else { return 0 }
        guard value < 1e26 else { return binLimit - 1 }
        // The binary exponent gives the decimal one, or one less.
        var exponent = Int((Double(value.exponent) * 0.301_029_995_663_981_2).rounded(.down))
        if scaled(value, by: -exponent) >= 10 { exponent += 1 }
        let digits = Int(scaled(value, by: 2 - exponent) + 0.5)
        return max(1, 1 + (exponent - lowestExponent) * binsInDecade + digits - 100)
    }

    package static func value(of bin: Int) -> Double {
        guard bin > 0 else { return 0 }
        let (decade, step) = (bin - 1).quotientAndRemainder(dividingBy: binsInDecade)
        return scaled(Double(100 + step), by: decade + lowestExponent - 2)
    }

    /// Dividing by an exact power gives the double that is nearest to the decimal number.
    private static func scaled(_ value: Double, by exponent: Int) -> Double {
        exponent >= 0 ? value * powersOfTen[exponent] : value / powersOfTen[-exponent]
    }

    /// Adds counts until `next` has no more. It is inlined into the loop that unpacks a store's roll-ups, which has millions.
    @inlinable @inline(__always)
    package mutating func add(from next: () -> (bin: Int, count: UInt64)?) {
        while let (bin, count) = next() { add(count, to: bin) }
    }

    @inlinable @inline(__always)
    package mutating func add(_ count: UInt64, to bin: Int) {
        let place = bin &- firstBin
        if UInt(bitPattern: place) < UInt(bitPattern: table.count) {
            let (sum, overflows) = table[place].addingReportingOverflow(count)
            table[place] = overflows ? .max : sum
        } else {
            addOutsideTable(count, to: bin)
        }
    }

    /// The bins that have a count, in rising order.
    package func forEachBin(_ body: (_ bin: Int, _ count: UInt64) -> Void) {
        if zeros > 0 { body(0, zeros) }
        for (place, count) in table.enumerated() where count > 0 { body(firstBin + place, count) }
        var pending: Entry?
        for entry in isListInOrder ? list : list.sorted(by: { $0.bin < $1.bin }) {
            if let last = pending, last.bin == entry.bin {
                pending = (last.bin, last.count.saturating(plus: entry.count))
                continue
            }
            if let last = pending { body(Int(last.bin), last.count) }
            pending = entry
        }
        if let last = pending { body(Int(last.bin), last.count) }
    }

    @usableFromInline mutating func addOutsideTable(_ count: UInt64, to bin: Int) {
        guard bin > 0, count > 0 else { return zeros.add(saturating: count) }
        if table.isEmpty, list.count < Self.longestList {
            isListInOrder = isListInOrder && list.last?.bin ?? 0 <= bin
            list.append((Int32(bin), count))
            return
        }
        let bins = list.map { Int($0.bin) } + [bin]
        widenTable(toHold: (bins.min() ?? bin)...(bins.max() ?? bin))
        table[bin - firstBin].add(saturating: count)
        for entry in list { table[Int(entry.bin) - firstBin].add(saturating: entry.count) }
        list = []
    }

    private mutating func widenTable(toHold bins: ClosedRange<Int>) {
        let margin = 128
        let start = max(1, bins.lowerBound - margin)
        if table.isEmpty { firstBin = start }
        if bins.lowerBound < firstBin {
            table.insert(contentsOf: repeatElement(0, count: firstBin - start), at: 0)
            firstBin = start
        }
        let missing = bins.upperBound + 1 - (firstBin + table.count)
        if missing > 0 { table += repeatElement(0, count: missing + margin) }
    }
}
