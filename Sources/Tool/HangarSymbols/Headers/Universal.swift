/// Reads the table of slices in a universal binary, as `<mach-o/fat.h>` lays it out.
enum Universal {
    private static let magic32: UInt64 = 0xcafe_babe
    private static let magic64: UInt64 = 0xcafe_babf
    /// A Java class starts the same way, with its version, 45 or more, where the count of slices would be.
    private static let sliceLimit: UInt64 = 42

    static func recognises(_ head: HeaderFields) -> Bool {
        let head = HeaderFields(bytes: head.bytes, isBigEndian: true)
        return [magic32, magic64].contains(head.number(at: 0)) && head.number(at: 4) <= sliceLimit
    }

    /// Where each slice lies, in file order.
    static func slices(_ reader: ImageReader) throws(HeaderError) -> [Range<UInt64>] {
        let header = try reader.read(at: 0, count: 8, isBigEndian: true)
        let (word, recordSize): (UInt64, UInt64) = header.number(at: 0) == magic64 ? (8, 32) : (4, 20)
        return try reader.read(at: 8, count: header.number(at: 4) * recordSize, isBigEndian: true)
            .records(ofSize: recordSize)
            .map { $0.number(at: 8, width: word).range(ofSize: $0.number(at: 8 + word, width: word)) }
            .sorted { $0.lowerBound < $1.lowerBound }
    }
}
