import HangarModel

/// Writes values compactly. What is written is part of the store's format, and changes only with its version.
package struct Packer {
    package private(set) var bytes: [UInt8] = []

    package static func pack(_ body: (inout Packer) -> Void) -> [UInt8] {
        var packer = Packer()
        packer.bytes.reserveCapacity(512)
        body(&packer)
        return packer.bytes
    }

    /// Seven bits a byte, lowest first.
    package mutating func whole(_ number: UInt64) {
        var rest = number
        while rest >= 0x80 {
            bytes.append(UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        bytes.append(UInt8(truncatingIfNeeded: rest))
    }

    package mutating func raw(_ more: some Sequence<UInt8>) { bytes += more }

    package mutating func count(_ number: Int) { whole(UInt64(number)) }

    /// Eight bytes, for a hash or a signed number.
    package mutating func word(_ number: Int64) { fixed(number) }

    mutating func fixed(_ number: some FixedWidthInteger) { withUnsafeBytes(of: number.littleEndian) { bytes += $0 } }

    package mutating func blob(_ blob: some Collection<UInt8>) {
        count(blob.count)
        bytes += blob
    }

    /// After their number, as ClickHouse's RowBinary has an array.
    package mutating func words(_ numbers: [Int64]) { list(numbers) { $0.word($1) } }

    package mutating func flag(_ flag: Bool) { whole(flag ? 1 : 0) }

    /// Exactly. Most numbers are whole or in thousandths, and take a few bytes.
    package mutating func number(_ number: Double) {
        let thousandths = (number * 1000).rounded()
        if number >= 0, number < 0x1p53, number == number.rounded() {
            whole(UInt64(number) << 2)
        } else if number >= 0, thousandths < 0x1p53, thousandths / 1000 == number {
            whole(UInt64(thousandths) << 2 | 1)
        } else {
            whole(2)
            withUnsafeBytes(of: number.bitPattern.littleEndian) { bytes += $0 }
        }
    }

    package mutating func text(_ text: String) {
        count(text.utf8.count)
        bytes += text.utf8
    }

    package mutating func optional<Value>(_ value: Value?, _ write: (inout Packer, Value) -> Void) {
        flag(value != nil)
        if let value { write(&self, value) }
    }

    package mutating func optional(_ value: String?) { optional(value) { $0.text($1) } }
    package mutating func optional(_ value: Double?) { optional(value) { $0.number($1) } }
    package mutating func optional(_ value: UInt64?) { optional(value) { $0.whole($1) } }
    package mutating func optional(_ value: Int?) { optional(value) { $0.count($1) } }

    package mutating func list<Items: Collection>(_ items: Items, _ write: (inout Packer, Items.Element) -> Void) {
        count(items.count)
        for item in items { write(&self, item) }
    }

    package mutating func code(_ value: some StoredCase) { count(value.code) }
}
