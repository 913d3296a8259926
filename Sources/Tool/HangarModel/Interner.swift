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
    /// A row's number, or -1. The high bits, which a number cannot need, are those of the row's hash: they spare a search
    /// the cache miss of looking at other rows.
    @usableFromInline var slots = [Int32](repeating: -1, count: 16)

    package init() {}

    @inlinable package var rows: [Row] { list }

    @inlinable package subscript(number: Int32) -> Row { list[Int(number)] }

    @inlinable
    package mutating func number(for row: Row) -> Int32 {
        let hash = Self.hash(of: row)
        let lowBits = Int32(truncatingIfNeeded: slots.count - 1)
        var slot = hash & lowBits
        while case let entry = slots[Int(slot)], entry >= 0 {
            if entry ^ hash <= lowBits, list[Int(entry & lowBits)] == row { return entry & lowBits }
            slot = (slot &+ 1) & lowBits
        }
        let number = Int32(list.count)
        slots[Int(slot)] = hash & ~lowBits | number
        list.append(row)
        if list.count * 3 > slots.count * 2 { grow() }
        return number
    }

    @inlinable
    mutating func grow() {
        var larger = [Int32](repeating: -1, count: slots.count * 2)
        let lowBits = Int32(larger.count - 1)
        for number in list.indices {
            let hash = Self.hash(of: list[number])
            var slot = hash & lowBits
            while larger[Int(slot)] >= 0 { slot = (slot &+ 1) & lowBits }
            larger[Int(slot)] = hash & ~lowBits | Int32(number)
        }
        slots = larger
    }

    /// Never negative.
    @inlinable
    static func hash(of row: Row) -> Int32 {
        var hash: UInt64 = 0
        for index in row.indices {
            hash = (hash ^ hash >> 29 ^ UInt64(UInt32(bitPattern: row[index]))) &* 0x9e37_79b9_7f4a_7c15
        }
        return Int32(truncatingIfNeeded: hash >> 32) & .max
    }
}

extension RowInterner: Sendable where Row: Sendable {}
