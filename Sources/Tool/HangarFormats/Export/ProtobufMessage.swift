/// The part of Protocol Buffers' wire format that pprof and Perfetto need. A negative number takes ten bytes, as `int64` does.
struct ProtobufMessage {
    private(set) var bytes: [UInt8] = []

    init(_ numbers: KeyValuePairs<Int, Int> = [:]) {
        for (field, number) in numbers { add(field, number: number) }
    }

    /// A zero is left out, since it is the default.
    mutating func add(_ field: Int, number: Int) {
        if number != 0 { add(field, evenIfZero: number) }
    }

    mutating func add(_ field: Int, evenIfZero number: Int) {
        append(varint: field << 3)
        append(varint: number)
    }

    mutating func add(_ field: Int, bytes content: some Collection<UInt8>) {
        append(varint: field << 3 | 2)
        append(varint: content.count)
        bytes += content
    }

    mutating func add(_ field: Int, _ message: ProtobufMessage) {
        add(field, bytes: message.bytes)
    }

    mutating func add(_ field: Int, packed numbers: [Int]) {
        var content = ProtobufMessage()
        for number in numbers { content.append(varint: number) }
        add(field, content)
    }

    private mutating func append(varint number: Int) {
        var rest = UInt(bitPattern: number)
        while rest >= 0x80 {
            bytes.append(UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        bytes.append(UInt8(rest))
    }
}
