import HangarModel

/// The names that Instruments found for the sampled functions of one image.
struct SymbolsArchive {
    private struct Function {
        let start: UInt64
        let size: UInt64
        /// Places in the table of strings, with 0 for none.
        let displayName: Int
        let linkerName: Int
    }

    private static let version: Int = 7
    private static let longestName: Int = 1 << 14

    private let view: BinaryView
    private let strings: Int
    private let functions: [Function]

    init(_ bytes: [UInt8]) throws(BundleError) {
        let view = BinaryView(bytes: bytes)
        if let version = view.word(at: 0), version != Self.version {
            throw BundleError("has names of version \(version), which Hangar does not know")
        }
        guard view.word(at: 4) == bytes.count, let segments = view.word(at: 8), let sections = view.word(at: 12),
            let count = view.word(at: 16), let stringsSize = view.word(at: 0x54),
            case let first = 0x60 + segments * 32 + sections * 24, first + count * 24 + stringsSize <= bytes.count
        else { throw BundleError("has names that are cut off or damaged") }
        self.view = view
        strings = bytes.count - stringsSize
        functions = stride(from: first, to: first + count * 24, by: 24).map { place in
            let field: (Int) -> Int = { view.word(at: place + $0) ?? 0 }
            return Function(
                start: UInt64(field(0)), size: UInt64(field(4)), displayName: field(12), linkerName: field(16))
        }.sorted { $0.start < $1.start }
    }

    func name(at offset: UInt64) -> CarriedName? {
        guard let function = functions[..<functions.countOfLeading(where: { $0.start <= offset })].last,
            offset - function.start < function.size
        else { return nil }
        let linked: String? = text(at: function.linkerName)
        // A Swift function's linker name also has its module, and demangles as it does from a dSYM.
        let name: String? =
            linked?.hasPrefix("_$") == true
            ? linked.map { String($0.dropFirst()) } : text(at: function.displayName) ?? linked
        return CarriedName(symbols: name.map { [Symbol(function: $0)] } ?? [], distance: offset - function.start)
    }

    private func text(at place: Int) -> String? {
        place == 0 ? nil : view.text(at: strings + place, limit: Self.longestName).flatMap { $0.isEmpty ? nil : $0 }
    }
}
