/// Values with costs, least recently used first. What leaves is returned, for the caller to release outside its lock.
@usableFromInline package struct LRUList<Key: Hashable, Value> {
    @usableFromInline var queue = KeyedQueue<Key, (value: Value, cost: Int)>()
    package private(set) var totalCost: Int = 0

    package init() {}

    package var count: Int { queue.count }

    @inlinable package mutating func touch(_ key: Key) -> Value? { queue.touch(key)?.value }

    /// The key must not be in the list.
    package mutating func add(_ value: Value, cost: Int, for key: Key) {
        queue.append((value, cost), for: key)
        totalCost += cost
    }

    @discardableResult
    package mutating func remove(_ key: Key) -> Value? {
        guard let (value, cost) = queue.remove(key) else { return nil }
        totalCost -= cost
        return value
    }

    mutating func removeAll(where isRemoved: (Value) -> Bool) -> [Value] {
        queue.all.filter { isRemoved($0.value.value) }.compactMap { remove($0.key) }
    }

    package mutating func trim(toCount countLimit: Int = .max, cost costLimit: Int) -> [(key: Key, value: Value)] {
        var removed: [(key: Key, value: Value)] = []
        while count > countLimit || totalCost > costLimit, let key = queue.first?.key, let value = remove(key) {
            removed.append((key, value))
        }
        return removed
    }
}
