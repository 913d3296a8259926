import Foundation

/// Why a look-up in a symbol file failed. Each description is worded to follow the file's path.
enum SymbolizerFault: Error, Equatable, CustomStringConvertible {
    case noFolder(parent: String, code: Int32)
    case notStarted(program: String, code: Int32)
    case rejected(message: String)
    case died
    case garbled
    case silent(seconds: Int)

    /// What the user can do about it, as a sentence.
    var remedy: String {
        switch self {
        case .noFolder: "Set TMPDIR to a folder that can be written to."
        case .rejected: "If the file is sound, it needs a newer symbolizer. \(Self.installation)"
        case .notStarted, .died, .garbled, .silent: Self.installation
        }
    }

    private static let installation: String =
        "\(MissingTool.installSymbolizer), or set HANGAR_SYMBOLIZER to one that works."

    var description: String {
        switch self {
        case .noFolder(let parent, let code):
            "cannot be used without a temporary folder in \(parent): \(String(cString: strerror(code)))"
        case .notStarted(let program, let code):
            "cannot be used, since \(program) did not start: \(String(cString: strerror(code)))"
        case .rejected(let message): "was turned down by llvm-symbolizer: \(message)"
        case .died: "made llvm-symbolizer stop"
        case .garbled: "made llvm-symbolizer give an answer that cannot be read"
        case .silent(let seconds): "got no answer from llvm-symbolizer in \(seconds) s"
        }
    }
}
