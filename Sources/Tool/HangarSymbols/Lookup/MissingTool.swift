/// A program or library that naming addresses needs, and how to get it.
package enum MissingTool: Error, Equatable, CustomStringConvertible {
    case symbolizer
    case chosenSymbolizer(path: String)
    case demangler(searched: [String])

    static let installSymbolizer: String = "Install llvm-symbolizer (`apt install llvm` or `brew install llvm`)"

    package var description: String {
        switch self {
        case .symbolizer:
            "llvm-symbolizer is needed to read symbols, and was not found. Swift comes with it only from 6.2, on Linux. "
                + "\(Self.installSymbolizer), or set HANGAR_SYMBOLIZER to its path."
        case .chosenSymbolizer(let path):
            "HANGAR_SYMBOLIZER is \(path), which is not a program. \(Self.installSymbolizer) and set it to that, or unset it."
        case .demangler(let searched):
            "libswiftDemangle is needed to show Swift names. Install a Swift toolchain (https://swift.org/install) "
                + "and put `swift` on PATH. Looked for: \(searched.joined(separator: ", "))"
        }
    }
}
