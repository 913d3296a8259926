// Untried: type-checked against our own declarations of the SDK, and never run.
#if !os(Linux)
    import CoreGraphics
    import Foundation
    import ImageIO

    extension DecodedImage {
        private static let layout: CGImageAlphaInfo = .premultipliedLast

        /// The same pixels, in sRGB, for `UIImage(cgImage:)` or SwiftUI's `Image`. Nothing is decoded again.
        public var cgImage: CGImage? {
            guard let provider = CGDataProvider(data: pixels as CFData),
                let space = CGColorSpace(name: CGColorSpace.sRGB)
            else { return nil }
            return CGImage(
                width: width, height: height, bitsPerComponent: 8, bitsPerPixel: 32, bytesPerRow: width * 4,
                space: space, bitmapInfo: CGBitmapInfo(rawValue: Self.layout.rawValue), provider: provider, decode: nil,
                shouldInterpolate: true, intent: .defaultIntent)
        }

        init(decoding data: Data, longestSide: Int, pixelLimit: Int) throws {
            guard let source = CGImageSourceCreateWithData(data as CFData, nil), CGImageSourceGetType(source) != nil
            else { throw ImageError.unknownFormat }
            let index: Int = CGImageSourceGetPrimaryImageIndex(source)
            guard let properties = CGImageSourceCopyPropertiesAtIndex(source, index, nil) as? [CFString: Any],
                let width = properties[kCGImagePropertyPixelWidth] as? Int,
                let height = properties[kCGImagePropertyPixelHeight] as? Int, height > 0
            else { throw ImageError.damaged("It has no size") }
            guard width <= pixelLimit / height else {
                throw ImageError.tooLarge(width: width, height: height, limit: pixelLimit)
            }
            let options: [CFString: Any] = [
                kCGImageSourceCreateThumbnailFromImageAlways: true, kCGImageSourceCreateThumbnailWithTransform: true,
                kCGImageSourceThumbnailMaxPixelSize: min(longestSide, max(width, height)),
            ]
            guard let image = CGImageSourceCreateThumbnailAtIndex(source, index, options as CFDictionary),
                CGImageSourceGetStatusAtIndex(source, index) == .statusComplete
            else { throw ImageError.damaged("ImageIO could not read it") }
            try self.init(drawing: image)
        }

        private init(drawing image: CGImage) throws {
            var pixels = Data(count: image.width * image.height * 4)
            try pixels.withUnsafeMutableBytes { (buffer: UnsafeMutableRawBufferPointer) in
                guard let space = CGColorSpace(name: CGColorSpace.sRGB),
                    let context = CGContext(
                        data: buffer.baseAddress, width: image.width, height: image.height, bitsPerComponent: 8,
                        bytesPerRow: image.width * 4, space: space, bitmapInfo: Self.layout.rawValue)
                else { throw ImageError.outOfMemory }
                context.draw(image, in: CGRect(x: 0, y: 0, width: image.width, height: image.height))
            }
            self.init(width: image.width, height: image.height, pixels: pixels)
        }
    }
#endif
