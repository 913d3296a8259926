import Foundation

/// Decodes JPEG, PNG and HEIC on threads of its own, a few at a time. Copies share those threads.
///
/// ```swift
/// let thumbnail = try await ImageDecoder().decode(feed, longestSide: 300)
/// ```
public struct ImageDecoder: Sendable {
    private let pixelLimit: Int
    private let workers: WorkerPool

    /// - Parameters:
    ///   - pixelLimit: An image whose header gives more pixels is refused before any is decoded. The default takes a
    ///     phone's photos and panoramas.
    ///   - parallelism: How many images may be decoding, and so holding working memory, at once.
    public init(pixelLimit: Int = 64_000_000, parallelism: Int = 2) {
        self.pixelLimit = max(1, pixelLimit)
        self.workers = WorkerPool(max(1, parallelism))
    }

    /// Decodes an image, shrunk in proportion until neither side is over `longestSide` pixels. It is never enlarged.
    ///
    /// Throws `ImageError`, or `CancellationError` if the task is cancelled before its turn. A decode that has started
    /// runs to its end.
    public func decode(_ data: Data, longestSide: Int = .max) async throws -> DecodedImage {
        try await workers.run { [pixelLimit] in
            try DecodedImage(decoding: data, longestSide: max(1, longestSide), pixelLimit: pixelLimit)
        }
    }
}

/// Pixels that are ready to draw, with the file's orientation already applied.
///
/// ```swift
/// let image = try await ImageDecoder().decode(feed)
/// print(image.width, image.height, image.pixels.count)
/// ```
public struct DecodedImage: Equatable, Sendable {
    public let width: Int
    public let height: Int
    /// Red, green, blue and alpha, a byte each and premultiplied, in rows from the top with no padding.
    public let pixels: Data
}

/// Why an image was not decoded.
///
/// ```swift
/// do {
///     _ = try await ImageDecoder().decode(feed)
/// } catch ImageError.tooLarge(let width, let height, _) {
///     print("Skipped an image of \(width) by \(height)")
/// }
/// ```
public enum ImageError: Error, Equatable, CustomStringConvertible {
    /// The bytes are not of a format that can be read here.
    case unknownFormat
    /// The codec could not read it to the end, for this reason.
    case damaged(String)
    /// Its header gives more pixels than the decoder's limit.
    case tooLarge(width: Int, height: Int, limit: Int)
    case outOfMemory

    public var description: String {
        switch self {
        case .unknownFormat: "The data is not an image of a known format"
        case .damaged(let reason): "The image is damaged: \(reason)"
        case .tooLarge(let width, let height, let limit):
            "The image is \(width) by \(height) pixels, which is over the limit of \(limit) in all"
        case .outOfMemory: "There is not enough memory to decode the image"
        }
    }
}
