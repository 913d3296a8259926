import Dispatch

extension RandomAccessCollection where Index == Int, Self: SendableMetatype {
    /// As `map`, on every core. The transform must only read what it shares with its other calls.
    package func concurrentMap<Result>(_ transform: (Element) -> Result) -> [Result] {
        // All empty arrays share one buffer, and filling it with nothing would write to that from many threads.
        guard !isEmpty else { return [] }
        // A batch is long enough to be worth handing to another thread.
        let batchLength = Swift.max(1, count / 32)
        return withoutActuallyEscaping(transform) { transform in
            [Result](unsafeUninitializedCapacity: count) { buffer, filled in
                nonisolated(unsafe) let (items, results, transform) = (self, buffer, transform)
                DispatchQueue.concurrentPerform(iterations: (count + batchLength - 1) / batchLength) { batch in
                    for place in batch * batchLength..<Swift.min(items.count, (batch + 1) * batchLength) {
                        results.initializeElement(at: place, to: transform(items[items.startIndex + place]))
                    }
                }
                filled = count
            }
        }
    }
}

extension Array {
    /// How many elements pass a test that, in this order, all pass up to some place and none after it.
    package func countOfLeading(where passes: (Element) -> Bool) -> Int {
        var low = 0
        var high = count
        while low < high {
            let middle = (low + high) / 2
            if passes(self[middle]) { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
