import HangarModel

/// Numbers distinct lists of small numbers, and keeps them end to end.
///
/// Real chains of callers part ways early, so a trie would share little, and cost a cache miss for each step.
struct ChainInterner {
    private var items: [Int32] = []
    private var ends: [Int] = [0]
    /// A hash of each list, and which of the lists with that hash it is.
    private var hashes = RowInterner<SIMD2<Int32>>()

    subscript(number: Int32) -> ArraySlice<Int32> { items[ends[Int(number)]..<ends[Int(number) + 1]] }

    mutating func number(for chain: ArraySlice<Int32>) -> Int32 {
        let hash = chain.reduce(UInt64(chain.count)) { ($0 ^ $0 >> 29 ^ UInt64($1)) &* 0x9e37_79b9_7f4a_7c15 }
        var key = SIMD2(Int32(truncatingIfNeeded: hash >> 32), 0)
        while true {
            let number = hashes.number(for: key)
            if number == ends.count - 1 {
                items += chain
                ends.append(items.count)
                return number
            }
            if self[number] == chain { return number }
            key.y += 1
        }
    }
}
