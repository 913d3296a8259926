/// Why a part of a bundle cannot be read. It is worded to follow the bundle's name.
struct BundleError: Error, Equatable, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}

/// Numbers and texts at given places in a file. Whatever would lie past its end is nil.
struct BinaryView {
    let bytes: [UInt8]

    func word(at place: Int) -> Int? { load(UInt32.self, at: place).map { Int($0) } }

    func long(at place: Int) -> UInt64? { load(UInt64.self, at: place) }

    func slice(at place: Int, count: Int) -> ArraySlice<UInt8>? {
        place >= 0 && count >= 0 && count <= bytes.count - place ? bytes[place..<place + count] : nil
    }

    /// Up to its first zero byte.
    func text(at place: Int, limit: Int) -> String? {
        slice(at: place, count: min(limit, bytes.count - place))?.prefix { $0 != 0 }.string
    }

    func bigEndian(at place: Int, size: Int) -> UInt64? {
        slice(at: place, count: size)?.reduce(0) { $0 << 8 | UInt64($1) }
    }

    private func load<Number: FixedWidthInteger & BitwiseCopyable>(_ type: Number.Type, at place: Int) -> Number? {
        guard place >= 0, place <= bytes.count - MemoryLayout<Number>.size else { return nil }
        return bytes.withUnsafeBytes { Number(littleEndian: $0.loadUnaligned(fromByteOffset: place, as: type)) }
    }
}
