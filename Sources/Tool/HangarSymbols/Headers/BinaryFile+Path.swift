import Foundation
import HangarFiles

extension BinaryFile {
    /// Reads the headers of a file on disk. Nil if it is no binary, though it may be an archive of some.
    init?(path: String) throws(FileError) {
        let file = open(path, O_RDONLY | O_CLOEXEC)
        guard file >= 0 else { throw .system(code: errno) }
        defer { close(file) }
        let size = lseek(file, 0, SEEK_END)
        guard size >= 0, lseek(file, 0, SEEK_SET) == 0 else { throw .system(code: errno) }
        self.init(ByteStream(file: file), fileSize: UInt64(size))
    }
}
