import HangarModel

/// What is known about one binary, and which of its addresses have been met.
final class NamedImage {
    enum Origin { case system, app, notMine, unknown }
    /// What it has to do with the start of the main thread.
    enum Part { case none, loader, main, eventLoop, linuxFoundation, linuxDispatch }

    /// As the report describes it.
    let binary: Binary
    let id: BuildID?
    /// `Shop.debug.dylib` is `Shop`. A binary with a UUID and no name goes by the UUID's first digits.
    let name: String
    let origin: Origin
    /// The names by which `--mine` and `--not-mine` know it.
    let spellings: [String]
    let hasSymbols: Bool
    let part: Part

    var sites: [UInt64: Int32] = [:]
    /// The sites whose names came in a report, and not from a symbol file.
    var carriedSites: [[Symbol]: Int32] = [:]
    /// The one site of a library whose addresses are not told apart.
    var wholeSite: Int32?

    init(_ binary: Binary, symbols: any SymbolSource, ownership: Ownership) {
        self.binary = binary
        if binary.isInSystemPlace { symbols.findInstalled(binary) }
        var binary: Binary = binary
        let symbolName: String? = binary.id.flatMap(symbols.binaryName)
        binary.name = binary.name ?? symbolName
        let suffix = Binary.debugSuffix
        let known: String? =
            binary.name.map { $0.hasSuffix(suffix) ? String($0.dropLast(suffix.count)) : $0 }
            ?? binary.id.map { String($0.description.prefix(8)) }
        id = binary.id
        name = known ?? "unknown"
        hasSymbols = symbolName != nil
        part =
            switch name {
            case _ where binary.isLoader: .loader
            case _ where SystemBinaries.eventLoops.contains(name): .eventLoop
            case "libFoundation.so": .linuxFoundation
            case "libdispatch.so": .linuxDispatch
            default: .none
            }
        spellings = [known, binary.name].compactMap(\.self)
        let isMine = ownership.isMine(spellings)
        if isMine != true, SystemBinaries.contains(binary, hasDSYM: binary.id.map(symbols.hasDSYM) ?? false) {
            origin = .system
        } else if known != nil {
            origin = isMine == false ? .notMine : .app
        } else {
            origin = .unknown
        }
    }

    var wantsSymbols: Bool { origin == .app && !hasSymbols }
}
