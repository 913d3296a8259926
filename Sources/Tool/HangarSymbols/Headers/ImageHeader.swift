import HangarModel

/// What the headers say of one thin Mach-O or ELF image.
struct ImageHeader: Hashable, Sendable {
    let id: BuildID
    /// The linked address that offsets in reports count from.
    let base: UInt64
    /// The linked addresses of each section that holds functions.
    let code: [Range<UInt64>]
    /// Of two images with one id, the higher can say more. Zero means stripped.
    let detail: UInt64
    let hasDebugInfo: Bool
    /// Where the image lies in its file.
    let bytes: Range<UInt64>

    /// The name that a stripped ELF file gives for its debug file, in `.gnu_debuglink`.
    var debugLink: String?

    var isStripped: Bool { detail == 0 }

    /// The linked address of an offset, if there is code at it.
    func address(at offset: UInt64) -> UInt64? {
        let address = base.saturating(plus: offset)
        return section(holding: address) == nil ? nil : address
    }

    func section(holding address: UInt64) -> Range<UInt64>? { code.first { $0.contains(address) } }
}

/// Why a file that starts like a binary cannot be used. Each description is worded to follow the file's path.
enum HeaderError: Error, Hashable, CustomStringConvertible {
    case cutOff(needs: UInt64)
    case damaged(String)
    case tooLarge
    case noID

    var description: String {
        switch self {
        case .cutOff(let needs): "is cut off: its headers call for at least \(needs) bytes"
        case .damaged(let detail): "is damaged: \(detail)"
        case .tooLarge: "claims more than \(SymbolIndex.sizeLimit >> 30) GB, the most that is unpacked or copied"
        case .noID: "has no UUID or GNU build id to match it by"
        }
    }
}
