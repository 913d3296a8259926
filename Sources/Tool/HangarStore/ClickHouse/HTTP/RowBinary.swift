extension Row {
    typealias Shape = (integers: Int, strings: Int, lists: Int)

    /// Reads ClickHouse's RowBinary format: numbers of eight bytes, and strings and lists after their lengths.
    /// Nil, with `start` unmoved, if the row has not all come.
    init?(_ shape: Shape, from bytes: [UInt8], at start: inout Int) {
        var place = start + shape.integers * 8
        guard place <= bytes.count, start < bytes.count else { return nil }
        var blobs: [[UInt8]] = []
        for column in 0..<shape.strings + shape.lists {
            guard let last = bytes[place...].prefix(8).firstIndex(where: { $0 < 0x80 }) else { return nil }
            let length = bytes[place...last].reversed().reduce(0) { $0 << 7 | Int($1 & 0x7f) }
            place = last + 1 + length * (column < shape.strings ? 1 : 8)
            guard place <= bytes.count else { return nil }
            blobs.append(Array(bytes[(last + 1)..<place]))
        }
        self.init(
            integers: bytes[start...].prefix(shape.integers * 8).withUnsafeBytes { Array(Words($0)) }, blobs: blobs)
        start = place
    }
}

extension Select {
    var shape: Row.Shape { (integers.count, strings.count, lists.count) }

    var clickHouseSQL: String {
        let columns = integers.map { "toInt64(\($0))" } + strings + lists
        return "SELECT \(columns.joined(separator: ", ")) FROM \(from) FORMAT RowBinary"
    }
}
