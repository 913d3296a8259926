import HangarModel

/// Part of a header, copied out of its file. What lies past the end reads as zero, so no claimed offset can trap.
struct HeaderFields {
    let bytes: ArraySlice<UInt8>
    var isBigEndian: Bool = false

    var count: UInt64 { UInt64(bytes.count) }

    /// The unsigned number of `width` bytes at `offset`.
    func number(at offset: UInt64, width: UInt64 = 4) -> UInt64 {
        let digits = part(at: offset, count: width).bytes
        return isBigEndian
            ? digits.reduce(0) { $0 << 8 | UInt64($1) } : digits.reversed().reduce(0) { $0 << 8 | UInt64($1) }
    }

    /// The text at `offset`, which ends at a zero or after `limit` bytes.
    func text(at offset: UInt64, limit: UInt64 = 16) -> String {
        String(decoding: part(at: offset, count: limit).bytes.prefix { $0 != 0 }, as: UTF8.self)
    }

    func part(at offset: UInt64, count: UInt64) -> HeaderFields {
        HeaderFields(
            bytes: bytes.dropFirst(Int(clamping: offset)).prefix(Int(clamping: count)), isBigEndian: isBigEndian)
    }

    /// The whole records of a table.
    func records(ofSize size: UInt64) -> [HeaderFields] {
        (0..<count / size).map { part(at: $0 * size, count: size) }
    }
}

extension UInt64 {
    func range(ofSize size: UInt64) -> Range<UInt64> { self..<saturating(plus: size) }
}
