import HangarFiles

/// The images in one file, which is told from other files by its content alone.
struct BinaryFile {
    private(set) var images: [ImageHeader] = []
    /// One bad slice leaves the others usable.
    private(set) var errors: [HeaderError] = []

    /// Nil, with nothing consumed, for a file that is neither Mach-O nor ELF.
    /// Without `fileSize`, the stream is read to each image's end to see that it is all there.
    init?(_ stream: ByteStream, fileSize: UInt64? = nil) {
        let head = HeaderFields(bytes: Array(stream.fill(to: 8).prefix(8))[...])
        let reader = ImageReader(stream: stream, fileSize: fileSize)
        do {
            if MachO.recognises(head) {
                add(try MachO.image(reader))
            } else if ELF.recognises(head) {
                add(try ELF.image(reader))
            } else if Universal.recognises(head) {
                for slice in try Universal.slices(reader) { add(slice, of: reader) }
            } else {
                return nil
            }
        } catch {
            errors.append(error)
        }
    }

    private mutating func add(_ slice: Range<UInt64>, of file: ImageReader) {
        let reader = ImageReader(stream: file.stream, fileSize: file.fileSize, start: slice.lowerBound)
        do {
            // The slices of a universal static library are not Mach-O.
            guard MachO.recognises(try reader.read(at: 0, count: 4)) else { return }
            add(try MachO.image(reader, sliceSize: slice.upperBound - slice.lowerBound))
        } catch {
            errors.append(error)
        }
    }

    private mutating func add(_ image: ImageHeader?) {
        if let image { images.append(image) }
    }
}
