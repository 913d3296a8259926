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
        self.workers = WorkerPool(parallelism: max(1, parallelism))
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
