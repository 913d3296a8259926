import HangarModel

/// The symbol files at some paths, found by content and keyed by build id. Making one writes nothing to disk.
package struct SymbolIndex: Sendable {
    /// The most that is unpacked of one entry of an archive, or copied for one image, in bytes.
    package static let sizeLimit: UInt64 = 8 << 30

    /// The best file for each id, by name and then id.
    package let files: [SymbolFile]
    /// In order of path.
    package let problems: [SymbolProblem]

    package init(paths: [String]) {
        let searches = paths.map(SymbolSearch.init)
        let best = Dictionary(searches.flatMap(\.files).map { ($0.id, $0) }) {
            $1.isBetter(than: $0) ? $1 : $0
        }
        // Asked about a stripped image, llvm-symbolizer would answer with the nearest exported name.
        let stripped = best.values.filter { $0.image.isStripped && !$0.isInDeviceSupport }.map {
            $0.problem("is stripped; the dSYM or debug file for \($0.id) is needed")
        }
        files = best.values.filter { !$0.image.isStripped }.sorted { ($0.name, $0.id) < ($1.name, $1.id) }
        problems = Set(searches.flatMap(\.problems) + stripped).sorted { ($0.path, $0.reason) < ($1.path, $1.reason) }
    }
}

extension SymbolFile {
    /// Xcode copies a device's libraries there. Many are stripped, and nobody has their dSYMs.
    fileprivate var isInDeviceSupport: Bool {
        ["/usr/", "/System/", "/private/", "/Developer/"].contains { path.contains("Symbols" + $0) }
    }
}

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
