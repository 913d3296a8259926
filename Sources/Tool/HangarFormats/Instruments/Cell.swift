/// A value in a row, in eight bytes: a number, or an index into whatever holds things of its kind.
struct Cell: Equatable {
    enum Kind: UInt64 { case undefined, absent, number, text, process, thread, binary, source, frame, stack, addresses }

    static let undefined = Cell(.undefined, 0)
    static let absent = Cell(.absent, 0)
    /// A larger number is held as text.
    static let largest: Int = 1 << 60 - 1

    private let bits: UInt64

    init(_ kind: Kind, _ value: Int) {
        bits = kind.rawValue << 60 | UInt64(value)
    }

    init(_ kind: Kind, index: Int32) {
        self = index < 0 ? .absent : Cell(kind, Int(index))
    }

    var number: Int? { holds(.number) ? Int(bits & UInt64(Self.largest)) : nil }

    func holds(_ kind: Kind) -> Bool { bits >> 60 == kind.rawValue }

    /// -1 for a cell of another kind.
    subscript(kind: Kind) -> Int32 { holds(kind) ? Int32(truncatingIfNeeded: bits) : -1 }
}

/// The values that an export writes once with an `id`, for any later row to use through a `ref`.
struct Definitions {
    /// Ids count up from 1. This is how far one may run ahead of those seen, so that memory follows the file's size.
    private static let leadLimit: Int = 10_000_000
    /// In pages, since one growing array would for a moment need three times the room.
    private static let pageBits: Int = 14

    private var pages: [[Cell]] = []
    private var count: Int = 0

    subscript(id: Int) -> Cell {
        let page: Int = id >> Self.pageBits
        return page < pages.count && !pages[page].isEmpty ? pages[page][id & (1 << Self.pageBits - 1)] : .undefined
    }

    mutating func define(_ id: Int, as cell: Cell) throws(TraceError) {
        count += 1
        guard id <= count + Self.leadLimit else { throw .pastLimit("an id over 10 million ahead of those before it") }
        let page: Int = id >> Self.pageBits
        while pages.count <= page { pages.append([]) }
        if pages[page].isEmpty { pages[page] = [Cell](repeating: .undefined, count: 1 << Self.pageBits) }
        pages[page][id & (1 << Self.pageBits - 1)] = cell
    }
}
