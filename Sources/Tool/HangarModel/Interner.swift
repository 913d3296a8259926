/// Numbers distinct values in the order they are met. That order varies, so no result may depend on the numbers.
@usableFromInline
package struct Interner<Value: Hashable> {
    @usableFromInline var list: [Value] = []
    /// A hash of each value, and which of the values with that hash it is. A dictionary would hold every value twice.
    @usableFromInline var hashes = RowInterner<SIMD2<Int32>>()

    package init() {}

    @inlinable package var values: [Value] { list }

    @inlinable package subscript(number: Int32) -> Value { list[Int(number)] }

    @inlinable
    package mutating func number(for value: Value) -> Int32 {
        var key = SIMD2(Int32(truncatingIfNeeded: value.hashValue), 0)
        while true {
            let number = hashes.number(for: key)
            if number == list.count {
                list.append(value)
                return number
            }
            if list[Int(number)] == value { return number }
            key.y += 1
        }
    }
}

extension Interner: Sendable where Value: Sendable {}

/// The same for the rows of small numbers that stacks are made of, of which there can be millions.
/// It takes a third of a dictionary's memory, and no SipHash.
@usableFromInline
package struct RowInterner<Row: SIMD> where Row.Scalar == Int32 {
    @usableFromInline var list: [Row] = []
    @usableFromInline var slots = [Int32](repeating: -1, count: 16)

    package init() {}

    @inlinable package var rows: [Row] { list }

    @inlinable package subscript(number: Int32) -> Row { list[Int(number)] }

    @inlinable
    package mutating func number(for row: Row) -> Int32 {
        let slot = slot(for: row)
        if slots[slot] >= 0 { return slots[slot] }
        slots[slot] = Int32(list.count)
        list.append(row)
        if list.count * 3 > slots.count * 2 {
            slots = [Int32](repeating: -1, count: slots.count * 2)
            for number in list.indices { slots[self.slot(for: list[number])] = Int32(number) }
        }
        return Int32(list.count - 1)
    }

    @inlinable
    func slot(for row: Row) -> Int {
        var hash: UInt64 = 0
        for index in row.indices {
            hash = (hash ^ hash >> 29 ^ UInt64(UInt32(bitPattern: row[index]))) &* 0x9e37_79b9_7f4a_7c15
        }
        var slot = Int(truncatingIfNeeded: hash >> 32) & (slots.count - 1)
        while slots[slot] >= 0, list[Int(slots[slot])] != row { slot = (slot + 1) & (slots.count - 1) }
        return slot
    }
}

extension RowInterner: Sendable where Row: Sendable {}
