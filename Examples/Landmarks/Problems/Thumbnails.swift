import Foundation
import HangarImages

@MainActor protocol Thumbnails: AnyObject {
    /// Called with a place whose picture has come.
    var onChange: (Int) -> Void { get set }
    /// Nil until it has come.
    func image(of id: Int) -> DecodedImage?
    func cancel(_ id: Int)
}

private let side: Int = 4

/// Broken: a row's body waits while the whole photo is read and decoded.
final class BlockingThumbnails: Thumbnails {
    /// Unchecked: the semaphore orders the write before the read.
    private final class Outcome: @unchecked Sendable {
        var image: DecodedImage?
    }

    var onChange: (Int) -> Void = { _ in }
    private let files: GeneratedFiles
    private let decoder = ImageDecoder()
    private var images: [Int: DecodedImage] = [:]

    init(files: GeneratedFiles) {
        self.files = files
    }

    func image(of id: Int) -> DecodedImage? {
        if let known = images[id] { return known }
        let outcome = Outcome()
        let done = DispatchSemaphore(value: 0)
        let data = FileManager.default.contents(atPath: files.photo(of: id).path) ?? Data()
        Task.detached { [decoder] in
            outcome.image = try? await decoder.decode(data, longestSide: side)
            done.signal()
        }
        done.wait()
        images[id] = outcome.image
        return outcome.image
    }

    func cancel(_ id: Int) {}
}

/// Fixed: a placeholder at once, and the picture delivered by the place's id.
final class DeliveredThumbnails: Thumbnails {
    var onChange: (Int) -> Void = { _ in }
    private let files: GeneratedFiles
    private lazy var images = ItemImages<Int>(
        loader: ImageLoader(decoder: ImageDecoder(parallelism: 1)) { try Data(contentsOf: URL(filePath: $0.path)) },
        longestSide: side
    ) { [weak self] in self?.onChange($0) }

    init(files: GeneratedFiles) {
        self.files = files
    }

    func image(of id: Int) -> DecodedImage? {
        if case .ready(let image) = images.image(for: id, at: files.photo(of: id)) { image } else { nil }
    }

    func cancel(_ id: Int) { images.cancel(id) }
}
