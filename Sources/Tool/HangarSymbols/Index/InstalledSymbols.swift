import Foundation
import HangarModel

/// Finds ELF symbols where a Linux system keeps them, in the places that GDB's manual lists. A file counts only if its
/// build id is the one wanted, so a machine with other versions than the report's names nothing wrongly.
struct InstalledSymbols {
    var debugFolder: String = "/usr/lib/debug"
    var libraryFolders: [String] = [
        "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib",
    ]

    /// For a library of the system's or the toolchain's, which a report gives by name and id.
    func file(named name: String, id: BuildID) -> SymbolFile? {
        guard name.contains(".so"), !name.contains("/") else { return nil }
        if let file = byBuildID(id, shownAs: name) { return file }
        let library = libraryFolders.lazy.compactMap { Self.file(at: "\($0)/\(name)", id: id, shownAs: name) }.first
        return library.flatMap { debugFile(of: $0) ?? ($0.image.isStripped ? nil : $0) }
    }

    /// The separate debug file of a binary on disk that has no debug information itself.
    func debugFile(of binary: SymbolFile) -> SymbolFile? {
        guard !binary.image.hasDebugInfo, binary.isPlain, let link = binary.image.debugLink, !link.contains("/") else {
            return nil
        }
        let folder = (binary.container as NSString).deletingLastPathComponent
        let linked = [folder, "\(folder)/.debug", debugFolder + folder].lazy.compactMap {
            Self.file(at: "\($0)/\(link)", id: binary.id, shownAs: binary.path)
        }
        return linked.first { !$0.image.isStripped } ?? byBuildID(binary.id, shownAs: binary.path)
    }

    private func byBuildID(_ id: BuildID, shownAs name: String) -> SymbolFile? {
        let hex = id.description.lowercased().filter(\.isHexDigit)
        let file = Self.file(
            at: "\(debugFolder)/.build-id/\(hex.prefix(2))/\(hex.dropFirst(2)).debug", id: id, shownAs: name)
        return file?.image.isStripped == false ? file : nil
    }

    private static func file(at path: String, id: BuildID, shownAs name: String) -> SymbolFile? {
        var status = stat()
        guard let container = realPath(of: path), stat(container, &status) == 0, status.st_mode & S_IFMT == S_IFREG,
            let image = (try? BinaryFile(path: container))?.images.first(where: { $0.id == id })
        else { return nil }
        return SymbolFile(path: name, image: image, container: container, entry: nil)
    }
}
