/// Why a file that starts like a binary cannot be used. Each description reads after the file's path.
enum ImageError: Error, Hashable, CustomStringConvertible {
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
