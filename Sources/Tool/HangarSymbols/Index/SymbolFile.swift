import HangarModel

/// One thin image that can name the addresses of one build.
package struct SymbolFile: Hashable, Sendable {
    /// As the user would recognise it: `dSYMs.zip/Shop.app.dSYM/Contents/Resources/DWARF/Shop`.
    package let path: String

    let image: ImageHeader
    /// The real path of the file on disk that is, or holds, the image.
    let container: String
    /// Which of the container's unpacked entries holds it; nil if it is not packed. Names can repeat in an archive.
    let entry: Int?

    package var id: BuildID { image.id }

    /// Of two files with one id, the one with more can name more.
    package var detail: UInt64 { image.detail }

    /// The binary's name: `Shop` for `Shop.app.dSYM/Contents/Resources/DWARF/Shop` and for `Shop.debug.gz`.
    package var name: String {
        var name: Substring = path.split(separator: "/").last ?? ""
        for suffix in [".gz", ".debug"] where name.hasSuffix(suffix) && name != suffix {
            name.removeLast(suffix.count)
        }
        return String(name)
    }

    /// Whether the container itself can be given to llvm-symbolizer.
    var isPlain: Bool { entry == nil && image.bytes.lowerBound == 0 }

    /// A total order, so that the order in which files are found changes nothing.
    func isBetter(than other: SymbolFile) -> Bool {
        if image.detail != other.image.detail { return image.detail > other.image.detail }
        if isPlain != other.isPlain { return isPlain }
        return path < other.path
    }
}
