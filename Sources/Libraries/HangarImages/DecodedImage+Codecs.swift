#if os(Linux)
    import CHangarImages
    import Foundation

    extension DecodedImage {
        init(decoding data: Data, longestSide: Int, pixelLimit: Int) throws {
            var image = hangar_image()
            image.longest_side = longestSide
            image.pixel_limit = pixelLimit
            data.withUnsafeBytes {
                hangar_decode_image($0.baseAddress?.assumingMemoryBound(to: UInt8.self), $0.count, &image)
            }
            switch image.status {
            case .decoded:
                let pixels = Data(
                    bytesNoCopy: image.pixels, count: image.width * image.height * 4, deallocator: .free)
                self.init(width: image.width, height: image.height, pixels: pixels)
            case .unknown_format: throw ImageError.unknownFormat
            case .too_large: throw ImageError.tooLarge(width: image.width, height: image.height, limit: pixelLimit)
            case .out_of_memory: throw ImageError.outOfMemory
            case .damaged:
                throw ImageError.damaged(
                    withUnsafeBytes(of: image.message) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) })
            }
        }
    }
#endif
