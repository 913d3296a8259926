/// Names one build of one binary: a Mach-O UUID, or an ELF build id up to SHA-1's 20 bytes, which is the usual size.
package struct BuildID: Hashable, Comparable, Sendable, CustomStringConvertible {
    package let high: UInt64
    package let low: UInt64
    /// The last four bytes, where there are 20.
    package let tail: UInt32?

    package init(high: UInt64, low: UInt64, tail: UInt32? = nil) {
        self.high = high
        self.low = low
        self.tail = tail
    }

    /// Pads an id of under 16 bytes with zeros.
    package init(bytes: some Sequence<UInt8>) {
        let given: [UInt8] = Array(bytes.prefix(20))
        let padded: [UInt8] = given + [UInt8](repeating: 0, count: 16)
        high = padded[0..<8].reduce(0) { $0 << 8 | UInt64($1) }
        low = padded[8..<16].reduce(0) { $0 << 8 | UInt64($1) }
        tail = given.count == 20 ? given[16...].reduce(0) { $0 << 8 | UInt32($1) } : nil
    }

    /// Reads 32 or more hex digits in either case, with or without dashes.
    package init?(hex: some Sequence<UInt8>) {
        var high: UInt64 = 0
        var low: UInt64 = 0
        var tail: UInt32 = 0
        var digits = 0
        for byte in hex where byte != UInt8(ascii: "-") {
            let letter = (byte | 0x20) &- UInt8(ascii: "a")
            let number = byte &- UInt8(ascii: "0")
            guard number < 10 || letter < 6 else { return nil }
            if digits < 32 {
                high = high << 4 | low >> 60
                low = low << 4 | UInt64(number < 10 ? number : letter + 10)
            } else if digits < 40 {
                tail = tail << 4 | UInt32(number < 10 ? number : letter + 10)
            }
            digits += 1
        }
        guard digits >= 32 else { return nil }
        self.init(high: high, low: low, tail: digits >= 40 ? tail : nil)
    }

    /// As `dwarfdump --uuid` prints a UUID, and `readelf -n` a build id.
    package var description: String {
        if let tail { return high.paddedHex + low.paddedHex + UInt64(tail).paddedHex.suffix(8) }
        let digits: [Character] = Array((high.paddedHex + low.paddedHex).uppercased())
        return [0..<8, 8..<12, 12..<16, 16..<20, 20..<32].map { String(digits[$0]) }.joined(separator: "-")
    }

    package static func < (left: BuildID, right: BuildID) -> Bool {
        left.sortKey < right.sortKey
    }

    private var sortKey: (UInt64, UInt64, Int64) { (high, low, tail.map(Int64.init) ?? -1) }
}

extension UInt64 {
    /// Sixteen lower-case hex digits.
    package var paddedHex: String {
        let digits = String(self, radix: 16)
        return String(repeating: "0", count: 16 - digits.count) + digits
    }
}
