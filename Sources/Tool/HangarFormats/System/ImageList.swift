import HangarModel

/// A text report's `Binary Images`. Frames are matched by address, since their own column cuts long names short,
/// and may hold a bundle id.
struct ImageList {
    struct Entry {
        let start: UInt64
        /// The last address, where it is known.
        let end: UInt64?
        let binary: Binary
    }

    private let entries: [Entry]
    private let byName: [String?: Binary]
    private let identity: Identity

    init(lines: some Sequence<Line>, of identity: Identity) {
        self.init(lines.compactMap(Self.entry), of: identity)
    }

    init(_ listed: [Entry], of identity: Identity) {
        entries = listed.sorted { $0.start < $1.start }
        byName = Dictionary(entries.map { ($0.binary.name, $0.binary) }) { first, _ in first }
        self.identity = identity
    }

    var isEmpty: Bool { entries.isEmpty }

    /// `name` and `offset` are what the frame's own line says.
    func frame(at address: UInt64?, name: Line, offset: UInt64?) -> WrittenFrame {
        if let address, let entry = lastEntry(notAfter: address),
            entry.end.map({ address <= $0 }) ?? (address - entry.start == offset)
        {
            return WrittenFrame(binary: entry.binary, offset: address - entry.start)
        }
        let text: String = name.string
        // Where it knows no name, spindump writes the UUID.
        if text.hasPrefix("<"), let id = BuildID(stated: name.dropFirst().dropLast()) {
            return WrittenFrame(binary: Binary(name: nil, id: id), offset: offset)
        }
        guard !["", "???", "<unknown binary>", "<unknown>"].contains(text) else { return WrittenFrame() }
        if text == identity.process || text == identity.bundleID {
            let own = Binary(name: identity.process ?? text, id: identity.executableID)
            return WrittenFrame(binary: byName[own.name] ?? own, offset: offset)
        }
        return WrittenFrame(binary: byName[text] ?? Self.binary(named: name, id: nil), offset: offset)
    }

    private func lastEntry(notAfter address: UInt64) -> Entry? {
        let count: Int = entries.countOfLeading { $0.start <= address }
        return count > 0 ? entries[count - 1] : nil
    }

    /// `0x1000 - 0x1fff [+]name [anything] <UUID> path`. A web page may have swallowed the UUID as a tag.
    private static func entry(_ line: Line) -> Entry? {
        let text: Line = line.trimmed
        guard text.has(prefix: "0x"), let (first, rest) = text.cut(at: " - "), let start = first.trimmed.number,
            start > 0
        else { return nil }
        let end: Line = rest.firstWord
        let words: Line = rest[end.endIndex...].trimmed
        let id: BuildID? = words.cut(at: "<")?.after.cut(at: ">").flatMap { BuildID(stated: $0.before) }
        let binary: Binary =
            words.cut(at: " /").map { Binary(applePath: "/" + $0.after.string, id: id) }
            ?? binary(named: words.firstWord.drop { $0 == UInt8(ascii: "+") }, id: id)
        return Entry(start: start, end: end.number, binary: binary)
    }

    private static func binary(named name: Line, id: BuildID?) -> Binary {
        guard name.has(prefix: "com.apple."), let last = name.cut(atLast: ".")?.after else {
            return Binary(name: name.isEmpty || name.has(prefix: "???") ? nil : name.string, id: id)
        }
        return Binary(name: last.string, id: id, place: .system)
    }
}
