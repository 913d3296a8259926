extension Array {
    /// How many elements pass a test that, in this order, all pass up to some place and none after it.
    package func countOfLeading(where passes: (Element) -> Bool) -> Int {
        var (low, high): (Int, Int) = (0, count)
        while low < high {
            let middle: Int = (low + high) / 2
            if passes(self[middle]) { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
