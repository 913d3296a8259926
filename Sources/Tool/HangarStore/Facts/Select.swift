/// A query, by the types of its columns, which come in this order.
struct Select {
    var integers: [String] = []
    var strings: [String] = []
    /// Lists of 64-bit numbers.
    var lists: [String] = []
    /// The table, and all the clauses that follow it.
    let from: String
    /// How long ClickHouse may take. With 0, it is waited for as long as the connection lives.
    var seconds: Int = 0
}

/// A row of the answer to a `Select`.
struct Row {
    let integers: [Int64]
    /// The strings, and then the lists.
    let blobs: [[UInt8]]

    func count(_ column: Int) -> Int { Int(integers[column]) }
    func unsigned(_ column: Int) -> UInt64 { UInt64(bitPattern: integers[column]) }
    func text(_ column: Int) -> String { String(decoding: blobs[column], as: UTF8.self) }
    func list(_ column: Int) -> [Int64] { blobs[column].withUnsafeBytes { Array(Words($0)) } }

    func unpack<Value>(_ column: Int, _ body: (inout Unpacker) -> Value) throws -> Value {
        try blobs[column].withUnsafeBytes { try Unpacker.unpack($0, body) }
    }
}

extension Sequence where Element: BinaryInteger {
    var sqlList: String { map { String($0) }.joined(separator: ",") }

    /// SQL that is true where the column has one of these numbers.
    func sql(holding column: String) -> String {
        let list = sqlList
        return list.isEmpty ? "0" : "\(column) IN (\(list))"
    }
}

extension [String] {
    var conjunction: String { isEmpty ? "1" : map { "(\($0))" }.joined(separator: " AND ") }
}

extension Array {
    func chunks(of size: Int) -> [ArraySlice<Element>] {
        stride(from: 0, to: count, by: size).map { self[$0...].prefix(size) }
    }
}
