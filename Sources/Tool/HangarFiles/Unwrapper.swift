import Foundation

/// Opens a file and hands out what it holds: itself, or the content of its gzip, zip and tar layers.
package enum Unwrapper {
    /// Gets a path such as `all.zip/day1/a.json` and either its bytes or why there are none. Returns whether to go on.
    package typealias Visitor = (_ path: String, _ content: Result<ByteStream, any Error>) -> Bool

    /// Layers of packing, of which `.tar.gz` is two. It ends an archive that contains itself.
    package static let nestingLimit: Int = 6
    /// The path that stands for standard input.
    package static let standardInput: String = "-"

    /// Visits entries in the same order each time. A stream is valid only during its visit.
    package static func visit(_ path: String, _ visitor: Visitor) {
        open(path, visitor, as: ByteStream.init(file:))
    }

    static func open(_ path: String, _ visitor: Visitor, as stream: (_ file: Int32) -> ByteStream) {
        let file = path == standardInput ? dup(STDIN_FILENO) : Foundation.open(path, O_RDONLY | O_CLOEXEC)
        guard file >= 0 else {
            _ = visitor(path, .failure(FileError.system(code: errno)))
            return
        }
        defer { close(file) }
        _ = visit(stream(file), path: path, depth: 0, allowance: nil, visitor)
    }

    /// Likewise for bytes that are no file. Nothing is opened, and `name` only starts the paths.
    package static func visit(
        _ stream: ByteStream, named name: String, within allowance: Allowance?, _ visitor: Visitor
    ) {
        _ = visit(stream, path: name, depth: 0, allowance: allowance, visitor)
    }

    private static func visit(
        _ stream: ByteStream, path: String, depth: Int, allowance: Allowance?, _ visitor: Visitor
    ) -> Bool {
        let head = stream.fill(to: 512)
        let format = ArchiveReader.format(of: head)
        guard format != nil || Gunzip.recognises(head) else {
            if head.isEmpty, let failure = stream.failure { return visitor(path, .failure(failure)) }
            return visitor(path, .success(stream))
        }
        guard depth < nestingLimit else { return visitor(path, .failure(FileError.nestedTooDeep(limit: nestingLimit))) }
        guard let format else {
            let gunzip = Gunzip(stream)
            let inflated = ByteStream { buffer in
                let count = try gunzip.read(into: buffer)
                return try allowance?.spend(count, atDepth: depth) ?? count
            }
            return visit(inflated, path: path, depth: depth + 1, allowance: allowance, visitor)
        }
        do {
            let archive = try ArchiveReader(stream, format: format)
            archive.meter = allowance.map { allowance in { try allowance.spend($0, atDepth: depth) } }
            while let name = try archive.nextFile() {
                try allowance?.spend(Allowance.costOfEntry + path.utf8.count + name.utf8.count, atDepth: depth)
                if name.split(separator: "/").contains(where: FileListing.isLitter) { continue }
                let entry = ByteStream(source: archive.read)
                guard visit(entry, path: "\(path)/\(name)", depth: depth + 1, allowance: allowance, visitor) else {
                    return false
                }
            }
            return true
        } catch {
            return visitor(path, .failure(error))
        }
    }
}
