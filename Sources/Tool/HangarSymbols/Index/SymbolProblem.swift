import HangarModel

/// Why a path gave no symbols.
package struct SymbolProblem: Error, Hashable, Sendable, CustomStringConvertible {
    package let path: String
    /// Reads after the path: "holds no dSYM or ELF file".
    package let reason: String

    package init(path: String, reason: String) {
        self.path = path
        self.reason = reason
    }

    package var note: Inputs.Note { Inputs.Note(path: path, reason: reason) }

    package var description: String { "\(path) \(reason)" }
}
