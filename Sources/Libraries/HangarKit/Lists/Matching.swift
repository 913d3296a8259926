/// Where each id of a new list was in an old one.
@usableFromInline struct Matching<ID: Hashable> {
    /// For each new index, the old one or -1.
    @usableFromInline let sources: [Int32]
    @usableFromInline let removals: [Int]
    @usableFromInline let duplicates: [ID]

    @inlinable init(old: [ID], new: [ID]) {
        let firsts = Self.firstPlaces(in: old, then: new)
        var isTaken = Array(repeating: false, count: firsts.count)
        var sources: [Int32] = Array(repeating: -1, count: new.count)
        var repeated: [ID] = []
        for index: Int in old.indices where firsts[index] != index { repeated.append(old[index]) }
        for index: Int in new.indices {
            let first = Int(firsts[old.count + index])
            if isTaken[first] {
                repeated.append(new[index])
            } else if first < old.count {
                sources[index] = Int32(first)
            }
            isTaken[first] = true
        }
        var seen: Set<ID> = []
        self.sources = sources
        self.removals = old.indices.filter { !isTaken[$0] }
        self.duplicates = repeated.filter { seen.insert($0).inserted }
    }

    /// For each id of the two lists laid end to end, the index at which it first appears.
    ///
    /// A table of indexes with open addressing. Unlike a `Dictionary` it copies no id, so long lists stay in the
    /// processor's cache, and all the hashing is done before any probe can stall it.
    @inlinable static func firstPlaces(in old: [ID], then new: [ID]) -> [Int32] {
        let count = old.count + new.count
        let mask = 1 << (Int.bitWidth - (count + count / 4).leadingZeroBitCount) - 1
        var table: [Int32] = Array(repeating: -1, count: mask + 1)
        func id(_ index: Int) -> ID { index < old.count ? old[index] : new[index - old.count] }
        let hashes = (0..<count).map { Int32(truncatingIfNeeded: id($0).hashValue) }
        return (0..<count).map { index in
            var slot = Int(hashes[index]) & mask
            while table[slot] >= 0 {
                let other = Int(table[slot])
                if hashes[other] == hashes[index], id(other) == id(index) { return table[slot] }
                slot = (slot + 1) & mask
            }
            table[slot] = Int32(index)
            return table[slot]
        }
    }
}
