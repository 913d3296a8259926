import HangarFiles

/// Reads parts of one image from a stream that cannot go back. Parts may overlap, but must start in order.
struct ImageReader {
    /// Far more than any real table of load commands, sections or notes.
    private static let tableLimit: UInt64 = 1 << 24

    let stream: ByteStream
    /// The file's size, where it is known without reading to the end.
    let fileSize: UInt64?
    /// The image's distance from the start of the file.
    var start: UInt64 = 0

    /// The bytes at an offset from the image's start.
    func read(at offset: UInt64, count: UInt64, isBigEndian: Bool = false) throws(HeaderError) -> HeaderFields {
        guard count <= Self.tableLimit else { throw .damaged("a table in its headers claims \(count) bytes") }
        let fields = try read(at: offset, atMost: count, isBigEndian: isBigEndian)
        guard fields.count == count else { throw .cutOff(needs: (start + offset).saturating(plus: count)) }
        return fields
    }

    func read(at offset: UInt64, atMost count: UInt64, isBigEndian: Bool = false) throws(HeaderError) -> HeaderFields {
        try move(to: start.saturating(plus: offset))
        return HeaderFields(bytes: Array(stream.fill(to: Int(count)).prefix(Int(count)))[...], isBigEndian: isBigEndian)
    }

    /// Where an image of this size lies in the file, if the file is long enough. This is the last use of a reader.
    func bytes(ofSize size: UInt64) throws(HeaderError) -> Range<UInt64> {
        let bytes = start.range(ofSize: size)
        if let fileSize {
            guard bytes.upperBound <= fileSize else { throw .cutOff(needs: bytes.upperBound) }
        } else {
            try move(to: max(bytes.upperBound, UInt64(stream.position)))
        }
        return bytes
    }

    private func move(to position: UInt64) throws(HeaderError) {
        guard position <= fileSize ?? SymbolIndex.sizeLimit else {
            throw fileSize == nil ? .tooLarge : .cutOff(needs: position)
        }
        guard position >= stream.position else { throw .damaged("its parts overlap") }
        guard stream.skip(Int(position) - stream.position) else { throw .cutOff(needs: position) }
    }
}
