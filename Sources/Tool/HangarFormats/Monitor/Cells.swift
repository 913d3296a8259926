import HangarModel

/// The numbers in one row of a recording, taken in order. -1 is none.
struct Cells {
    static let fault: ReadError = .badPayload("has a value that is missing or out of range")

    var items: JSONValue.Items

    mutating func number() throws(ReadError) -> Int64 {
        guard let item = items.next() else { throw Self.fault }
        guard let number = item.unsigned.flatMap(Int64.init(exactly:)) ?? (item.number == -1 ? -1 : nil) else {
            throw Self.fault
        }
        return number
    }

    mutating func time() throws(ReadError) -> Nanoseconds {
        let time: Int64 = try number()
        guard (0...Span.limit).contains(time) else { throw Self.fault }
        return time
    }

    mutating func span() throws(ReadError) -> Span { Span(from: try time(), to: try time()) }

    mutating func id() throws(ReadError) -> UInt32? {
        let id: Int64 = try number()
        return id < 0 ? nil : UInt32(truncatingIfNeeded: id)
    }

    mutating func index(below count: Int) throws(ReadError) -> Int32 {
        let index: Int64 = try number()
        guard index < count else { throw Self.fault }
        return Int32(index)
    }

    mutating func one(of defined: [Int32]) throws(ReadError) -> Int32 {
        let index: Int32 = try index(below: defined.count)
        return index < 0 ? -1 : defined[Int(index)]
    }
}
