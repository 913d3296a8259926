import Foundation
import HangarKit
import HangarLifecycle

/// Fetches and decodes images, and keeps decoded pixels in memory and originals on disk. It may be used from any thread.
///
/// A URL is taken to name one image for good. The memory is a `Cache`, so it shrinks as those do.
///
/// ```swift
/// let loader = ImageLoader { try Data(contentsOf: $0) }
/// let thumbnail = try await loader.image(at: address, longestSide: 300)
/// ```
public final class ImageLoader: Sendable {
    private struct Key: Hashable {
        let url: URL
        let longestSide: Int
    }

    private let decoded: Cache<Key, DecodedImage>
    /// It keeps nothing, but lets two sizes of one image share a fetch.
    private let fetches = Cache<URL, Data>(countLimit: 0)
    private let originals: Locked<OriginalsFolder>?
    private let disk = WorkerPool(parallelism: 1)
    private let decoder: ImageDecoder
    private let fetch: @Sendable (URL) async throws -> Data

    /// - Parameters:
    ///   - memoryLimit: In bytes of decoded pixels, at four a pixel.
    ///   - folder: Where originals are kept, each with its URL, once they have decoded. Give each loader its own. By
    ///     default none are kept. Trouble with the disk never fails a load.
    ///   - diskLimit: In bytes of those files.
    ///   - decoder: Turns the bytes into thumbnails, within its own limits.
    ///   - fetch: Gets an image's bytes, as from `URLSession`. It runs off the main actor.
    public init(
        memoryLimit: Int = 32_000_000, folder: URL? = nil, diskLimit: Int = 200_000_000,
        decoder: ImageDecoder = ImageDecoder(), fetch: @escaping @Sendable (URL) async throws -> Data
    ) {
        self.decoded = Cache(costLimit: memoryLimit) { $0.pixels.count }
        self.originals = folder.map { Locked(OriginalsFolder(folder: $0, byteLimit: diskLimit)) }
        self.decoder = decoder
        self.fetch = fetch
    }

    /// The image, if it is in memory at this size. It is quick enough for the main thread.
    public func cachedImage(at url: URL, longestSide: Int = .max) -> DecodedImage? {
        decoded[Key(url: url, longestSide: longestSide)]
    }

    /// The image from memory, else from disk, else fetched, and sized as by `ImageDecoder`.
    ///
    /// Callers that want it at once share the work, which is cancelled when the last of them is. It throws what `fetch`
    /// threw, `ImageError` or `CancellationError`, and keeps no failure.
    public func image(at url: URL, longestSide: Int = .max) async throws -> DecodedImage {
        try await decoded.value(for: Key(url: url, longestSide: longestSide)) { [self] in
            if let image = try await imageFromDisk(at: url, longestSide: longestSide) { return image }
            let original = try await fetches.value(for: url) { [fetch] in try await fetch(url) }
            let image = try await decoder.decode(original, longestSide: longestSide)
            if let originals { try await disk.run { originals.with { $0.write(original, for: url) } } }
            return image
        }
    }

    func fetcherCount(for url: URL) -> Int { fetches.callerCount(for: url) }

    private func imageFromDisk(at url: URL, longestSide: Int) async throws -> DecodedImage? {
        guard let originals, let original = try await disk.run({ originals.with { $0.read(url) } }) else { return nil }
        do {
            return try await decoder.decode(original, longestSide: longestSide)
        } catch ImageError.damaged, ImageError.unknownFormat {
            return nil
        }
    }
}
