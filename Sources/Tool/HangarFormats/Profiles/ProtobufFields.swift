/// The fields of a message in Protocol Buffers' wire format. pprof has only varints and runs of bytes.
struct ProtobufFields {
    struct Field {
        let number: Int
        var value: UInt64?
        var bytes: Line?
    }

    private var rest: Line
    private var isDamaged: Bool = false

    init(_ bytes: Line) {
        rest = bytes
    }

    var isAtEnd: Bool { rest.isEmpty && !isDamaged }

    mutating func next() -> Field? {
        guard let tag = varint() else { return nil }
        if tag >> 3 > 0, let value = varint() {
            if tag & 7 == 0 { return Field(number: Int(tag >> 3), value: value) }
            if tag & 7 == 2, value <= rest.count {
                defer { rest = rest.dropFirst(Int(value)) }
                return Field(number: Int(tag >> 3), bytes: rest.prefix(Int(value)))
            }
        }
        isDamaged = true
        return nil
    }

    mutating func varint() -> UInt64? {
        guard let last = rest.prefix(10).firstIndex(where: { $0 < 0x80 }) else { return nil }
        defer { rest = rest[(last + 1)...] }
        return rest[...last].reversed().reduce(0) { $0 << 7 | UInt64($1 & 0x7f) }
    }
}
