/// Marks a longest increasing subsequence of distinct values, passing over negative ones. Those items can stay while
/// the others move around them.
@usableFromInline func longestIncreasingSubsequence(in values: [Int32]) -> [Bool] {
    // The least value that ends a subsequence of each length, and for each value the length of the one before it.
    var ends: [Int32] = Array(repeating: 0, count: values.count)
    var depths: [Int32] = Array(repeating: -1, count: values.count)
    var length = 0
    ends.withUnsafeMutableBufferPointer { ends in
        for index: Int in values.indices where values[index] >= 0 {
            let value: Int32 = values[index]
            var low: Int = length
            if length > 0, ends[length - 1] > value {
                // A binary search by arithmetic: on a shuffle, a branch here would be mispredicted half the time.
                var span: Int = length
                low = 0
                while span > 1 {
                    let half: Int = span &>> 1
                    low &+= half & Int((ends[low &+ half &- 1] &- value) &>> 31)
                    span &-= half
                }
            } else {
                length += 1
            }
            ends[low] = value
            depths[index] = Int32(truncatingIfNeeded: low)
        }
    }
    var stays = Array(repeating: false, count: values.count)
    for index: Int in values.indices.reversed() where length > 0 && depths[index] == length - 1 {
        stays[index] = true
        length -= 1
    }
    return stays
}
