import Foundation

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
