import CArchive
import Foundation

/// Reads the regular files of a zip or tar archive in order. Nothing is written to disk, and links are not followed.
final class ArchiveReader {
    private let input: ByteStream
    private let format: String
    private let archive: OpaquePointer?
    private let locale: locale_t? = hangar_utf8_locale()
    private var isInEntry: Bool = false
    /// Is told of all bytes that are unpacked, those that are passed over included, and may throw to stop it.
    var meter: ((Int) throws -> Void)?

    /// The name of the archive format that starts with these bytes.
    static func format(of bytes: UnsafeRawBufferPointer) -> String? {
        if bytes.starts(with: [0x50, 0x4b, 3, 4]) || bytes.starts(with: [0x50, 0x4b, 5, 6]) { return "zip" }
        guard bytes.count >= 512 else { return nil }
        let tarMark = bytes[257...]
        return tarMark.starts(with: "ustar\0".utf8) || tarMark.starts(with: "ustar  \0".utf8) ? "tar" : nil
    }

    init(_ input: ByteStream, format: String) throws {
        self.input = input
        self.format = format
        archive = archive_read_new()
        archive_read_support_format_zip(archive)
        archive_read_support_format_tar(archive)
        if let file = input.seekableFile, lseek(file, 0, SEEK_SET) == 0 {
            try check(archive_read_open_fd(archive, file, 1 << 16))
            return
        }
        let next:
            @convention(c) (OpaquePointer?, UnsafeMutableRawPointer?, UnsafeMutablePointer<UnsafeRawPointer?>?)
                -> Int = { _, context, bytes in
                    guard let context else { return -1 }
                    let stream = Unmanaged<ByteStream>.fromOpaque(context).takeUnretainedValue()
                    let window = stream.fill(to: 1)
                    stream.consume(window.count)
                    bytes?.pointee = window.baseAddress
                    return window.count
                }
        try check(archive_read_open(archive, Unmanaged.passUnretained(input).toOpaque(), nil, next, nil))
    }

    deinit {
        archive_read_free(archive)
        if let locale { freelocale(locale) }
    }

    /// Moves to the next regular file and returns its name.
    func nextFile() throws -> String? {
        let regularFile: mode_t = 0o100000
        var entry: OpaquePointer?
        let usualLocale = uselocale(locale)
        defer { uselocale(usualLocale) }
        while true {
            if let meter, isInEntry { try drain(meter) }
            let status = archive_read_next_header(archive, &entry)
            isInEntry = true
            if status == ARCHIVE_EOF { return nil }
            // A warning here is about the name's encoding; the content is still good.
            if status != ARCHIVE_WARN { try check(status) }
            guard archive_entry_filetype(entry) == regularFile, archive_entry_hardlink(entry) == nil else { continue }
            return archive_entry_pathname(entry).map { String(cString: $0) } ?? "(unreadable name)"
        }
    }

    func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        let count = archive_read_data(archive, buffer.baseAddress, buffer.count)
        if count < 0 { try check(ARCHIVE_FATAL) }
        try meter?(count)
        return count
    }

    /// libarchive would unpack what it skips, too, but without saying how much that was.
    private func drain(_ meter: (Int) throws -> Void) throws {
        try withUnsafeTemporaryAllocation(byteCount: 1 << 16, alignment: 1) { room in
            while case let count = archive_read_data(archive, room.baseAddress, room.count), count > 0 {
                try meter(count)
            }
        }
    }

    private func check(_ status: Int32) throws {
        guard status != ARCHIVE_OK else { return }
        let detail = archive_error_string(archive).map { String(cString: $0) } ?? "it ends early"
        throw input.failure ?? FileError.damaged(format: format, detail: detail)
    }
}
