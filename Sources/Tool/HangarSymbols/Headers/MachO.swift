import HangarModel

/// Reads the load commands of a thin, little-endian Mach-O file, as `<mach-o/loader.h>` lays them out.
struct MachO {
    private enum Command: UInt64 {
        case segment32 = 0x1
        case symbolTable = 0x2
        case symbolGroups = 0xb
        case segment64 = 0x19
        case uuid = 0x1b
    }

    private static let magic32: UInt64 = 0xfeed_face
    private static let magic64: UInt64 = 0xfeed_facf
    private static let objectFile: UInt64 = 1
    private static let instructionFlags: UInt64 = 0x8000_0400
    private static let stubsType: UInt64 = 8

    /// The size of an address: 4 on arm64_32 watches.
    private let word: UInt64
    private var id: BuildID?
    private var base: UInt64?
    private var code: [Range<UInt64>] = []
    private var debugInfoSize: UInt64 = 0
    private var localSymbols: UInt64 = 0
    private var size: UInt64

    static func recognises(_ head: HeaderFields) -> Bool { [magic32, magic64].contains(head.number(at: 0)) }

    /// Nil for an object file, which no process loads. A universal file passes the size that it gives the slice.
    static func image(_ reader: ImageReader, sliceSize: UInt64? = nil) throws(HeaderError) -> ImageHeader? {
        let header = try reader.read(at: 0, count: 28)
        guard header.number(at: 12) != objectFile else { return nil }
        let word: UInt64 = header.number(at: 0) == magic64 ? 8 : 4
        let commands: HeaderFields = try reader.read(at: 24 + word, count: header.number(at: 20))
        var file = MachO(word: word, size: 24 + word + commands.count)
        var offset: UInt64 = 0
        for _ in 0..<header.number(at: 16) {
            let size: UInt64 = commands.number(at: offset + 4)
            guard size >= 8, offset + size <= commands.count else { throw .damaged("a load command has a wrong size") }
            try file.add(commands.part(at: offset, count: size))
            offset += size
        }
        guard file.size <= sliceSize ?? .max else { throw .damaged("a slice is shorter than its content") }
        let bytes: Range<UInt64> = try reader.bytes(ofSize: sliceSize ?? file.size)
        guard let id = file.id else { throw .noID }
        guard let base = file.base else { throw .damaged("it has no __TEXT segment") }
        return ImageHeader(
            id: id, base: base, code: file.code, detail: file.detail, hasDebugInfo: file.debugInfoSize > 0, bytes: bytes
        )
    }

    /// Any DWARF outranks any count of symbols. Apple's `strip` leaves one local symbol, as a marker.
    private var detail: UInt64 {
        if debugInfoSize > 0 { return debugInfoSize.saturating(plus: StoredSymbols.leastDetailOfDSYM) }
        return localSymbols > 1 ? localSymbols : 0
    }

    private mutating func add(_ command: HeaderFields) throws(HeaderError) {
        switch Command(rawValue: command.number(at: 0)) {
        case .segment32: addSegment(command, word: 4)
        case .segment64: addSegment(command, word: 8)
        case .symbolTable:
            let symbolsEnd = command.number(at: 8) + command.number(at: 12) * (8 + word)
            size = max(size, symbolsEnd, command.number(at: 16) + command.number(at: 20))
        case .symbolGroups: localSymbols = command.number(at: 12)
        case .uuid:
            guard command.count >= 24 else { throw .damaged("its UUID is too short") }
            id = BuildID(bytes: command.bytes.dropFirst(8))
        case nil: break
        }
    }

    private mutating func addSegment(_ segment: HeaderFields, word: UInt64) {
        if segment.text(at: 8) == "__TEXT" { base = segment.number(at: 24, width: word) }
        let fileOffset = segment.number(at: 24 + 2 * word, width: word)
        let fileSize = segment.number(at: 24 + 3 * word, width: word)
        if fileSize > 0 { size = max(size, fileOffset.saturating(plus: fileSize)) }
        for section in segment.part(at: 40 + 4 * word, count: .max).records(ofSize: 56 + 3 * word) {
            let size: UInt64 = section.number(at: 32 + word, width: word)
            let flags = section.number(at: 48 + 2 * word)
            if section.text(at: 0) == "__debug_info" { debugInfoSize = size }
            if flags & Self.instructionFlags != 0, flags & 0xff != Self.stubsType {
                code.append(section.number(at: 32, width: word).range(ofSize: size))
            }
        }
    }
}
