import HangarModel

/// Reads what `Packer` wrote. Damaged bytes give harmless values, and are found out at the end.
package struct Unpacker {
    package struct Damage: Error {}

    private let bytes: UnsafeRawBufferPointer
    private var place: Int = 0
    private var isDamaged: Bool = false

    package static func unpack<Value>(_ bytes: UnsafeRawBufferPointer, _ body: (inout Unpacker) -> Value) throws(Damage)
        -> Value
    {
        var unpacker = Unpacker(bytes: bytes)
        let value = body(&unpacker)
        guard !unpacker.isDamaged, unpacker.place == bytes.count else { throw Damage() }
        return value
    }

    @inline(__always)
    package mutating func require(_ condition: Bool) {
        if !condition { isDamaged = true }
    }

    @inline(__always)
    package mutating func whole() -> UInt64 {
        var number: UInt64 = 0
        var shift: UInt64 = 0
        while place < bytes.count, shift < 64 {
            let byte = bytes[place]
            place &+= 1
            number |= UInt64(byte & 0x7f) &<< shift
            if byte < 0x80 { return number }
            shift &+= 7
        }
        isDamaged = true
        return 0
    }

    package mutating func count() -> Int { Int(clamping: whole()) }

    /// The number of items to come, each of which takes a byte or more.
    package mutating func length() -> Int {
        let length = count()
        require(length <= bytes.count - place)
        return isDamaged ? 0 : length
    }

    package mutating func word() -> Int64 {
        require(place + 8 <= bytes.count)
        guard !isDamaged else { return 0 }
        place += 8
        return Int64(littleEndian: bytes.loadUnaligned(fromByteOffset: place - 8, as: Int64.self))
    }

    package mutating func words() -> [Int64] { list { $0.word() } }

    /// Valid for as long as the bytes that are being read.
    package mutating func blob() -> UnsafeRawBufferPointer {
        let length = length()
        place += length
        return UnsafeRawBufferPointer(rebasing: bytes[(place - length)..<place])
    }

    var isAtEnd: Bool { place >= bytes.count || isDamaged }

    mutating func skipRest() { place = bytes.count }

    package mutating func flag() -> Bool { whole() != 0 }

    @inline(__always)
    package mutating func number() -> Double {
        let tagged = whole()
        if tagged & 3 == 0 { return Double(Int64(truncatingIfNeeded: tagged >> 2)) }
        if tagged & 3 == 1 { return Double(Int64(truncatingIfNeeded: tagged >> 2)) / 1000 }
        require(place + 8 <= bytes.count)
        guard !isDamaged else { return 0 }
        let number = Double(
            bitPattern: UInt64(littleEndian: bytes.loadUnaligned(fromByteOffset: place, as: UInt64.self)))
        place += 8
        require(number >= 0 && number.isFinite)
        return number
    }

    package mutating func text() -> String { String(decoding: blob(), as: UTF8.self) }

    package mutating func optional<Value>(_ read: (inout Unpacker) -> Value) -> Value? { flag() ? read(&self) : nil }

    package mutating func optional() -> String? { optional { $0.text() } }
    package mutating func optional() -> Double? { optional { $0.number() } }
    package mutating func optional() -> UInt64? { optional { $0.whole() } }
    package mutating func optional() -> Int? { optional { $0.count() } }

    package mutating func list<Item>(_ read: (inout Unpacker) -> Item) -> [Item] {
        (0..<length()).map { _ in read(&self) }
    }

    package mutating func dictionary<Key, Value>(_ read: (inout Unpacker) -> (Key, Value)) -> [Key: Value] {
        let length = length()
        var dictionary: [Key: Value] = Dictionary(minimumCapacity: length)
        for _ in 0..<length {
            let (key, value) = read(&self)
            dictionary[key] = value
        }
        return dictionary
    }

    package mutating func code<Value: StoredCase>() -> Value {
        let code = count()
        require(code < Value.stored.count)
        return Value.stored[isDamaged ? 0 : code]
    }
}

/// A list of numbers as a column holds it: eight bytes each, lowest first.
struct Words: RandomAccessCollection {
    private let bytes: UnsafeRawBufferPointer

    init(_ bytes: UnsafeRawBufferPointer) {
        self.bytes = bytes
    }

    var startIndex: Int { 0 }
    var endIndex: Int { bytes.count / 8 }

    subscript(index: Int) -> Int64 {
        Int64(littleEndian: bytes.loadUnaligned(fromByteOffset: index * 8, as: Int64.self))
    }
}
