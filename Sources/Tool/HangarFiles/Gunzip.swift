import CZlib

/// Inflates gzip, members in a row included, or a zlib stream. This is zlib's job, because libarchive does not check gzip's checksum.
final class Gunzip {
    private let input: ByteStream
    // On the heap, because zlib keeps the state's address.
    private let state: UnsafeMutablePointer<z_stream> = .allocate(capacity: 1)
    private var isBetweenMembers: Bool = false

    static func recognises(_ bytes: UnsafeRawBufferPointer) -> Bool { bytes.starts(with: [0x1f, 0x8b]) }

    init(_ input: ByteStream) {
        self.input = input
        state.initialize(to: z_stream())
        // Adding 32 has zlib tell the two headers apart.
        inflateInit2_(state, MAX_WBITS + 32, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
    }

    deinit {
        inflateEnd(state)
        state.deallocate()
    }

    func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
        let room = UInt32(clamping: buffer.count)
        state.pointee.next_out = buffer.baseAddress?.assumingMemoryBound(to: UInt8.self)
        state.pointee.avail_out = room
        while state.pointee.avail_out == room {
            let packed = input.fill(to: 2)
            if isBetweenMembers {
                guard Self.recognises(packed) else {
                    // More members may have been lost with the rest of the input.
                    if packed.count < 2, let failure = input.failure { throw failure }
                    return 0
                }
                inflateReset(state)
            }
            let offered = UInt32(clamping: packed.count)
            state.pointee.next_in = UnsafeMutablePointer(
                mutating: packed.baseAddress?.assumingMemoryBound(to: UInt8.self))
            state.pointee.avail_in = offered
            let status = inflate(state, Z_NO_FLUSH)
            input.consume(Int(offered - state.pointee.avail_in))
            isBetweenMembers = status == Z_STREAM_END
            if status == Z_BUF_ERROR { throw input.failure ?? FileError.cutOff(format: "gzip") }
            if status != Z_OK, status != Z_STREAM_END {
                throw FileError.damaged(
                    format: "gzip", detail: String(cString: UnsafePointer(state.pointee.msg) ?? zError(status)))
            }
        }
        return Int(room - state.pointee.avail_out)
    }
}

extension ByteStream {
    /// What it unpacks to, if it is gzip, and otherwise itself. Unlike `Unwrapper`, it takes off one layer only.
    package func gunzipped() -> ByteStream {
        Gunzip.recognises(fill(to: 2)) ? ByteStream(capacity: 1 << 12, source: Gunzip(self).read) : self
    }
}

extension [UInt8] {
    /// What a zlib stream unpacks to: as much as it has if it is cut off, and nil if it is damaged or passes the limit.
    package func inflated(upTo limit: Int) -> [UInt8]? {
        let unpacker = Gunzip(ByteStream(bytes: self))
        var bytes: [UInt8] = []
        // Room that stays unused costs no memory, and growing would copy all of it.
        bytes.reserveCapacity(Swift.min(count * 32, limit / 4))
        let room = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 18, alignment: 1)
        defer { room.deallocate() }
        do {
            while case let filled = try unpacker.read(into: room), filled > 0 {
                bytes += UnsafeRawBufferPointer(rebasing: room.prefix(filled))
                guard bytes.count <= limit else { return nil }
            }
        } catch FileError.cutOff {
            return bytes
        } catch {
            return nil
        }
        return bytes
    }
}
