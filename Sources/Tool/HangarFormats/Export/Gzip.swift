import CZlib

enum Gzip {
    /// zlib's header has no name and no time, so the same bytes give the same result.
    static func compress(_ bytes: [UInt8]) throws(ExportError) -> [UInt8] {
        var stream = z_stream()
        let gzipWindowBits: Int32 = MAX_WBITS + 16
        var status: Int32 = deflateInit2_(
            &stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzipWindowBits, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
            Int32(MemoryLayout<z_stream>.size))
        defer { deflateEnd(&stream) }
        let bound = Int(deflateBound(&stream, uLong(bytes.count)))
        guard status == Z_OK, bound <= uInt.max else { throw .compressionFailed(status: status) }
        let result: [UInt8] = Array(unsafeUninitializedCapacity: bound) { output, count in
            bytes.withUnsafeBufferPointer { input in
                stream.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
                stream.avail_in = uInt(input.count)
                stream.next_out = output.baseAddress
                stream.avail_out = uInt(bound)
                status = deflate(&stream, Z_FINISH)
            }
            count = Int(stream.total_out)
        }
        guard status == Z_STREAM_END else { throw .compressionFailed(status: status) }
        return result
    }
}
