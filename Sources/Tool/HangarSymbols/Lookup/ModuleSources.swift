import CSymbolTools
import Foundation

/// Finds a source file of a Swift module, among the paths that a symbol file's debug information holds.
///
/// Code that the compiler makes or copies, such as a specialisation, has a module and no file. Whether that module is the
/// team's or a package's shows only in where its other code came from. A module's folder usually has the module's name.
struct ModuleSources {
    /// By the name of a folder directly under `Sources`, as in a Swift package, and by that of any folder.
    private var underSources: [Substring: String] = [:]
    private var anywhere: [Substring: String] = [:]

    private static let ending = [UInt8](".swift\0".utf8)
    private static let longestPath: Int = 1024

    /// Finds nothing in a file whose debug information is compressed.
    init(symbolFile path: String) {
        guard let file = try? Data(contentsOf: URL(fileURLWithPath: path), options: .alwaysMapped) else { return }
        file.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) in
            guard let base = bytes.baseAddress else { return }
            var searched = 0
            while let end = Self.next(Self.ending, in: UnsafeRawBufferPointer(rebasing: bytes[searched...])) {
                let stop = end - base + Self.ending.count - 1
                let before = bytes[max(searched, stop - Self.longestPath)..<stop]
                let start = before.lastIndex { $0 < UInt8(ascii: " ") }.map { $0 + 1 } ?? before.startIndex
                add(String(decoding: bytes[start..<stop], as: UTF8.self))
                searched = stop
            }
        }
    }

    func file(ofModule module: String) -> String? { underSources[module[...]] ?? anywhere[module[...]] }

    private static func next(_ mark: [UInt8], in bytes: UnsafeRawBufferPointer) -> UnsafeRawPointer? {
        UnsafeRawPointer(hangar_find(bytes.baseAddress, bytes.count, mark, mark.count))
    }

    /// Of two paths with a folder of one name, the shallower is kept, since a checkout lies deeper than the app's own code.
    private mutating func add(_ path: String) {
        let folders = path.split(separator: "/").dropLast()
        // `Module/File.swift` is a `#fileID`, which any library may have left in the program.
        guard folders.count > 1 else { return }
        let shallower: (String?) -> String = { known in
            guard let known else { return path }
            return known.utf8.count { $0 == UInt8(ascii: "/") } > folders.count + 1 ? path : known
        }
        for (parent, folder) in zip([""] + folders, folders) {
            anywhere[folder] = shallower(anywhere[folder])
            if parent == "Sources" { underSources[folder] = underSources[folder] ?? path }
        }
    }
}
