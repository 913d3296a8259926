import HangarModel

/// Reads an ELF file of either width and byte order, as `<elf.h>` lays it out.
enum ELF {
    private struct Segment {
        let isLoaded: Bool
        let holdsNotes: Bool
        let address: UInt64
        let bytes: Range<UInt64>
        let alignment: UInt64

        init(_ record: HeaderFields, word: UInt64) {
            isLoaded = record.number(at: 0) == 1
            holdsNotes = record.number(at: 0) == 4
            address = record.number(at: 2 * word, width: word)
            bytes = record.number(at: word, width: word).range(ofSize: record.number(at: 4 * word, width: word))
            alignment = record.number(at: word == 8 ? 48 : 28, width: word)
        }
    }

    private struct Section {
        enum Kind: UInt64 {
            case unused = 0
            case symbolTable = 2
            case notes = 7
            case notInFile = 8
        }

        let nameOffset: UInt64
        let kind: Kind?
        let isAllocated: Bool
        let isCode: Bool
        let address: UInt64
        let offset: UInt64
        let size: UInt64
        let alignment: UInt64

        init(_ record: HeaderFields, word: UInt64) {
            nameOffset = record.number(at: 0)
            kind = Kind(rawValue: record.number(at: 4))
            isAllocated = record.number(at: 8, width: word) & 2 != 0
            isCode = record.number(at: 8, width: word) & 6 == 6
            address = record.number(at: 8 + word, width: word)
            offset = record.number(at: 8 + 2 * word, width: word)
            size = record.number(at: 8 + 3 * word, width: word)
            alignment = record.number(at: 16 + 4 * word, width: word)
        }

        var isInFile: Bool { kind != .unused && kind != .notInFile }
    }

    /// The section table comes last, after all that it points to. So this much is kept of the file's start, for the
    /// segment table and the notes, and of what precedes the table, for the section names.
    private static let keptSize: UInt64 = 1 << 16
    /// Real files have a handful of note sections; the limit keeps a file of nothing else quick.
    private static let noteLimit: Int = 32
    private static let executableAndLibrary: [UInt64] = [2, 3]

    static func recognises(_ head: HeaderFields) -> Bool { head.bytes.starts(with: "\u{7f}ELF".utf8) }

    /// Nil for an object file or a core dump.
    static func image(_ reader: ImageReader) throws(HeaderError) -> ImageHeader? {
        let identity = try reader.read(at: 0, count: 52)
        let word: UInt64 = identity.number(at: 4, width: 1) == 2 ? 8 : 4
        let isBigEndian = identity.number(at: 5, width: 1) == 2
        let head = try reader.read(at: 0, atMost: keptSize, isBigEndian: isBigEndian)
        guard head.count >= 40 + 3 * word else { throw .cutOff(needs: 40 + 3 * word) }
        guard executableAndLibrary.contains(head.number(at: 16, width: 2)) else { return nil }

        let segmentSize: UInt64 = 8 + 6 * word
        let segments: [Segment] = head.part(
            at: head.number(at: 24 + word, width: word), count: head.number(at: 32 + 3 * word, width: 2) * segmentSize
        ).records(ofSize: segmentSize).map { Segment($0, word: word) }

        let sectionSize: UInt64 = 16 + 6 * word
        let tableSize: UInt64 = head.number(at: 36 + 3 * word, width: 2) * sectionSize
        let tableStart: UInt64 = head.number(at: 24 + 2 * word, width: word)
        let tailStart: UInt64 = tableStart - min(tableStart, keptSize)
        let notes: [Segment] = segments.filter(\.holdsNotes).sorted { $0.bytes.lowerBound < $1.bytes.lowerBound }
        let earlyID: BuildID? = buildID(in: notes.filter { $0.bytes.lowerBound <= tailStart }, reader, isBigEndian)
        let tail: HeaderFields = try reader.read(
            at: tailStart, count: tableStart - tailStart + tableSize, isBigEndian: isBigEndian)
        let table: HeaderFields = tail.part(at: tableStart - tailStart, count: tableSize)
        let sections: [Section] = table.records(ofSize: sectionSize).map { Section($0, word: word) }

        // Sections first: a separate debug file may keep the segments' offsets of the binary that it came from.
        let id: BuildID? =
            sections.filter { $0.kind == .notes }.prefix(noteLimit)
            .compactMap { buildID(in: head.part(at: $0.offset, count: $0.size), alignment: $0.alignment) }.first
            ?? earlyID ?? buildID(in: notes.filter { $0.bytes.lowerBound > tailStart }, reader, isBigEndian)
        let ends: [UInt64] = sections.filter(\.isInFile).map { $0.offset.saturating(plus: $0.size) }
        let bytes: Range<UInt64> = try reader.bytes(ofSize: ends.reduce(tableStart.saturating(plus: tableSize), max))
        guard let id else { throw .noID }
        guard let base = segments.filter(\.isLoaded).map(\.address).min() else {
            throw .damaged("it lists no loadable segment near its start")
        }

        let names: HeaderFields? = sections.dropFirst(Int(head.number(at: 38 + 3 * word, width: 2))).first.flatMap {
            $0.offset >= tailStart ? tail.part(at: $0.offset - tailStart, count: $0.size) : nil
        }
        let code: [Range<UInt64>] = sections.filter(\.isCode).map { $0.address.range(ofSize: $0.size) }
        let extras = sections.filter { $0.isInFile && !$0.isAllocated }
        let hasDebugInfo = extras.contains { [".debug_info", ".zdebug_info"].contains(names?.text(at: $0.nameOffset)) }
        let namesFunctions = hasDebugInfo || extras.contains { $0.kind == .symbolTable }
        let detail: UInt64 = namesFunctions ? extras.reduce(0) { $0.saturating(plus: $1.size) } : 0
        let link = extras.first { $0.offset >= tailStart && names?.text(at: $0.nameOffset) == ".gnu_debuglink" }
        return ImageHeader(
            id: id, base: base, code: code, detail: detail, hasDebugInfo: hasDebugInfo, bytes: bytes,
            debugLink: link.map { tail.text(at: $0.offset - tailStart, limit: 255) })
    }

    private static func buildID(in segments: [Segment], _ reader: ImageReader, _ isBigEndian: Bool) -> BuildID? {
        for segment in segments.prefix(noteLimit) {
            let size = min(segment.bytes.upperBound - segment.bytes.lowerBound, keptSize)
            let notes = try? reader.read(at: segment.bytes.lowerBound, count: size, isBigEndian: isBigEndian)
            if let id = notes.flatMap({ buildID(in: $0, alignment: segment.alignment) }) { return id }
        }
        return nil
    }

    private static func buildID(in notes: HeaderFields, alignment: UInt64) -> BuildID? {
        let buildIDType: UInt64 = 3
        let mask: UInt64 = alignment == 8 ? 7 : 3
        var offset: UInt64 = 0
        while offset + 12 <= notes.count {
            let start: UInt64 = (offset + 12 + notes.number(at: offset) + mask) & ~mask
            let size = notes.number(at: offset + 4)
            guard start + size <= notes.count else { return nil }
            if size > 0, notes.number(at: offset + 8) == buildIDType, notes.text(at: offset + 12, limit: 4) == "GNU" {
                return BuildID(bytes: notes.part(at: start, count: size).bytes)
            }
            offset = (start + size + mask) & ~mask
        }
        return nil
    }
}
