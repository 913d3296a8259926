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
