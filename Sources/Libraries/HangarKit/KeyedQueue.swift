/// A queue in which any entry can be found, removed or sent to the back in constant time.
///
/// Its links are indexes into an array: a chain of objects would cost reference counting on every hit, and be freed by
/// recursion.
@usableFromInline package struct KeyedQueue<Key: Hashable, Value> {
    @usableFromInline typealias Link = (previous: Int, next: Int)

    @usableFromInline var slots: [Key: Int] = [:]
    /// A ring through slot 0, which holds no entry.
    @usableFromInline var links: [Link] = [(0, 0)]
    @usableFromInline var entries: [(key: Key, value: Value)?] = [nil]
    @usableFromInline var freeSlots: [Int] = []

    @inlinable package init() {}

    @inlinable package var count: Int { slots.count }

    @inlinable package var first: (key: Key, value: Value)? { entries[links[0].next] }

    /// In no particular order.
    var all: [(key: Key, value: Value)] { entries.compactMap(\.self) }

    /// Sends the key's entry to the back, and returns its value.
    @inlinable package mutating func touch(_ key: Key) -> Value? {
        guard let slot = slots[key] else { return nil }
        unlink(slot)
        linkLast(slot)
        return entries[slot]?.value
    }

    /// The key must not be in the queue.
    @inlinable package mutating func append(_ value: Value, for key: Key) {
        let slot = freeSlots.popLast() ?? links.count
        if slot == links.count {
            links.append((0, 0))
            entries.append(nil)
        }
        slots[key] = slot
        entries[slot] = (key, value)
        linkLast(slot)
    }

    @discardableResult
    @inlinable package mutating func remove(_ key: Key) -> Value? {
        guard let slot = slots.removeValue(forKey: key) else { return nil }
        unlink(slot)
        freeSlots.append(slot)
        return entries[slot].take()?.value
    }

    @inlinable mutating func unlink(_ slot: Int) {
        let link = links[slot]
        links[link.previous].next = link.next
        links[link.next].previous = link.previous
    }

    @inlinable mutating func linkLast(_ slot: Int) {
        let last = links[0].previous
        links[slot] = (last, 0)
        links[last].next = slot
        links[0].previous = slot
    }
}
