import Foundation

/// Lets standard input, or another pipe, be read more than once. One thread uses it at a time.
///
/// The first reading copies what it takes into a temporary file that has no name, and so never outlives the process.
package final class PipeCopy: @unchecked Sendable {
    private let path: String
    private var hasBeenRead: Bool = false
    private var copy: FileHandle?
    /// Why there is no whole copy. That matters only to a second reading.
    private var failure: (any Error)?

    package init(of path: String) {
        self.path = path
    }

    /// As `Unwrapper.visit` does for a file.
    package func visit(_ visitor: Unwrapper.Visitor) {
        guard !hasBeenRead else { return visitCopy(visitor) }
        hasBeenRead = true
        Unwrapper.open(path, visitor) { file in
            ByteStream { [self] buffer in
                let count = try ByteStream.read(file, into: buffer)
                keep(UnsafeRawBufferPointer(rebasing: buffer[..<count]))
                return count
            }
        }
    }

    private func keep(_ bytes: UnsafeRawBufferPointer) {
        guard failure == nil else { return }
        do {
            copy = try copy ?? Self.namelessFile()
            try copy?.write(contentsOf: bytes)
        } catch {
            failure = FileError.notCopied(code: errno)
            copy = nil
        }
    }

    private func visitCopy(_ visitor: Unwrapper.Visitor) {
        guard let copy else {
            // With no failure of its own, the pipe could not be opened, and trying again says why.
            guard let failure else { return Unwrapper.visit(path, visitor) }
            _ = visitor(path, .failure(failure))
            return
        }
        lseek(copy.fileDescriptor, 0, SEEK_SET)
        // Not as a file, which an archive's reader would seek in, and so might read otherwise than the first time.
        let stream = ByteStream { try ByteStream.read(copy.fileDescriptor, into: $0) }
        Unwrapper.visit(stream, named: path, within: nil, visitor)
    }

    private static func namelessFile() throws -> FileHandle {
        var template = Array(FileManager.default.temporaryDirectory.appending(path: "hangar-XXXXXX").path.utf8CString)
        let file = mkstemp(&template)
        guard file >= 0 else { throw FileError.system(code: errno) }
        unlink(template)
        return FileHandle(fileDescriptor: file, closeOnDealloc: true)
    }
}
