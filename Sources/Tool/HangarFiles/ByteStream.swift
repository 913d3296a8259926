import Foundation

/// Bytes read front to back, through a window that the reader widens and moves on.
package final class ByteStream {
    /// Fills the start of the buffer and returns how much it filled: 0 only at the end.
    package typealias Source = (UnsafeMutableRawBufferPointer) throws -> Int

    /// This many bytes past the window may be read, as a vectorised parser does. They mean nothing.
    package static let padding: Int = 64

    /// Whether the window holds all that is left.
    package private(set) var isExhausted: Bool = false
    /// What ended the stream early, if anything did. The bytes before the fault are still handed out.
    package private(set) var failure: (any Error)?
    /// The window's distance from the stream's start.
    package private(set) var position: Int = 0
    /// The file behind the stream, where that can be read at any offset.
    private(set) var seekableFile: Int32?

    /// Is shown the bytes that are consumed, for a second reader that looks on.
    package var tap: ((UnsafeRawBufferPointer) -> Void)?

    private let source: Source
    private var storage: UnsafeMutableRawPointer
    private var capacity: Int
    private var start: Int = 0
    private var end: Int = 0

    package init(capacity: Int = 1 << 16, source: @escaping Source) {
        self.source = source
        self.capacity = capacity
        storage = malloc(capacity + Self.padding)
    }

    /// Reads an open file, which stays the caller's to close.
    package convenience init(file: Int32) {
        var status = stat()
        let isRegular = fstat(file, &status) == 0 && status.st_mode & S_IFMT == S_IFREG
        // One byte more than the file, so that finding its end needs no larger buffer.
        self.init(capacity: isRegular ? min(Int(status.st_size) + 1, 1 << 22) : 1 << 16) {
            try Self.read(file, into: $0)
        }
        if isRegular { seekableFile = file }
    }

    static func read(_ file: Int32, into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        while true {
            let count = Foundation.read(file, buffer.baseAddress, buffer.count)
            if count >= 0 { return count }
            if errno != EINTR { throw FileError.system(code: errno) }
        }
    }

    package convenience init(bytes: [UInt8]) {
        var rest = bytes[...]
        self.init { buffer in
            let count = min(buffer.count, rest.count)
            buffer.copyBytes(from: rest.prefix(count))
            rest = rest.dropFirst(count)
            return count
        }
    }

    deinit { free(storage) }

    /// The bytes read and not yet consumed. Valid until the next `fill` or `skip`.
    package var window: UnsafeRawBufferPointer { UnsafeRawBufferPointer(start: storage + start, count: end - start) }

    /// Widens the window to at least `count` bytes, or to all that is left, and returns it.
    @discardableResult
    package func fill(to count: Int) -> UnsafeRawBufferPointer {
        while end - start < count, !isExhausted {
            if end == capacity { makeRoom(for: count) }
            do {
                let added = try source(UnsafeMutableRawBufferPointer(start: storage + end, count: capacity - end))
                end += added
                isExhausted = added == 0
            } catch {
                failure = error
                isExhausted = true
            }
        }
        return window
    }

    /// Moves the window's start forward, within the window.
    package func consume(_ count: Int) {
        precondition(count >= 0 && count <= end - start)
        tap?(UnsafeRawBufferPointer(start: storage + start, count: count))
        start += count
        position += count
    }

    /// Moves forward by any distance, and returns whether the stream was that long.
    @discardableResult
    package func skip(_ count: Int) -> Bool {
        var left = count
        if let seekableFile, left > capacity + (end - start), !isExhausted {
            // Seeking past the end succeeds, so the last byte is left to be read.
            let jump = left - (end - start) - 1
            if lseek(seekableFile, off_t(jump), SEEK_CUR) >= 0 {
                consume(end - start)
                position += jump
                left = 1
            }
        }
        while left > 0, !fill(to: 1).isEmpty {
            let step = min(left, end - start)
            consume(step)
            left -= step
        }
        return left <= 0
    }

    private func makeRoom(for count: Int) {
        let held = end - start
        storage.copyMemory(from: storage + start, byteCount: start > 0 ? held : 0)
        if held > capacity / 2 || start == 0 {
            // Grows with what has arrived, not with what was asked for: a header may claim any size.
            capacity = max(min(capacity * 4, count), capacity + (1 << 12))
            storage = realloc(storage, capacity + Self.padding)
        }
        start = 0
        end = held
    }
}
