import Foundation
import HangarFiles

/// Every image at or below one given path, stripped ones included.
struct SymbolSearch {
    private(set) var files: [SymbolFile] = []
    private(set) var problems: [SymbolProblem] = []

    init(_ path: String) {
        let listing = FileListing([path])
        for folder in listing.unreadableFolders {
            note(folder.path, folder.error.description)
        }
        for file in listing.files { search(file) }
        if files.isEmpty, problems.isEmpty { note(path, "holds no dSYM or ELF file") }
    }

    private mutating func search(_ file: FileListing.File) {
        let notRereadable = "is not a file or folder; symbols are read twice, so they cannot come from a pipe"
        guard file.path != Unwrapper.standardInput else { return note(file.path, notRereadable) }
        var status = stat()
        guard stat(file.path, &status) == 0 else {
            // In a folder this is a dangling link, of which frameworks have many.
            let error: FileError = .system(code: errno)
            if file.isNamed { note(file.path, error.description) }
            return
        }
        guard status.st_mode & S_IFMT == S_IFREG else { return note(file.path, notRereadable) }
        let container = realPath(of: file.path) ?? file.path
        do {
            guard let binary = try BinaryFile(path: container) else { return unpack(file, container: container) }
            add(binary, path: file.path, container: container, entry: nil, isNamed: file.isNamed)
        } catch {
            note(file.path, error.description)
        }
    }

    private mutating func unpack(_ file: FileListing.File, container: String) {
        var entry = 0
        Unwrapper.visit(file.path) { path, content in
            defer { entry += 1 }
            switch content {
            case .failure(let error): note(path, "\(error)")
            case .success(let stream):
                guard let binary = BinaryFile(stream) else {
                    // Such as an empty file, or the pointer that Git LFS leaves in place of one.
                    if path.contains(".dSYM/Contents/Resources/DWARF/") { note(path, "is not a Mach-O file") }
                    return true
                }
                // An archive checks its sum only on being read past the last byte.
                stream.fill(to: 1 << 16)
                if let failure = stream.failure {
                    note(path, "cannot be unpacked: what holds it \(failure)")
                } else {
                    add(binary, path: path, container: container, entry: entry, isNamed: false)
                }
            }
            return true
        }
    }

    private mutating func add(_ binary: BinaryFile, path: String, container: String, entry: Int?, isNamed: Bool) {
        let found = binary.images.map { SymbolFile(path: path, image: $0, container: container, entry: entry) }
        // In a folder, the debug file is found like any other.
        files += found + (isNamed ? found.compactMap(InstalledSymbols().debugFile) : [])
        // A build folder is full of programs without an id that nobody meant as symbols.
        if let error = binary.errors.first(where: { isNamed || $0 != .noID }) {
            note(path, error.description)
        }
    }

    private mutating func note(_ path: String, _ reason: String) {
        problems.append(SymbolProblem(path: path, reason: reason))
    }
}
