import CZstd

/// Zstandard, for the originals. zlib's fastest level would take longer than all the rest of an ingest.
/// One thread uses it at a time.
package final class Compressor {
    private let context: OpaquePointer? = ZSTD_createCCtx()

    package init() {
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1)
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1)
        ZSTD_CCtx_loadDictionary(context, Self.dictionary, Self.dictionary.count)
    }

    deinit { ZSTD_freeCCtx(context) }

    package func compress(_ text: UnsafeRawBufferPointer) -> [UInt8] {
        withUnsafeTemporaryAllocation(of: UInt8.self, capacity: ZSTD_compressBound(text.count)) { room in
            let size = ZSTD_compress2(context, room.baseAddress, room.count, text.baseAddress, text.count)
            precondition(ZSTD_isError(size) == 0, "with this much room, only a lack of memory fails")
            return Array(room[..<size])
        }
    }

    /// Nil if the bytes are damaged.
    static func expand(_ packed: UnsafeRawBufferPointer) -> [UInt8]? {
        let size = ZSTD_getFrameContentSize(packed.baseAddress, packed.count)
        guard size <= 1 << 30 else { return nil }
        var text = [UInt8](repeating: 0, count: Int(size))
        let context = ZSTD_createDCtx()
        defer { ZSTD_freeDCtx(context) }
        let length = ZSTD_decompress_usingDict(
            context, &text, Int(size), packed.baseAddress, packed.count, dictionary, dictionary.count)
        return length == Int(size) ? text : nil
    }
}
