import Foundation
import HangarKit

/// The images of a list's items. Releasing it cancels its loads.
///
/// It never sees a cell, so a late image cannot land in one that has moved on to another item. It names the item
/// instead; reconfigure that, and ask again.
///
/// ```swift
/// let loader = ImageLoader { try Data(contentsOf: $0) }
/// let images = ItemImages<Int>(loader: loader, longestSide: 300) { _ in list.reload() }
/// if case .ready(let image) = images.image(for: landmark.id, at: address) { print(image.width) }
/// ```
@MainActor public final class ItemImages<ID: Hashable & Sendable> {
    /// What to show for an item.
    public enum Phase: Sendable {
        /// The image is still being fetched or decoded.
        case placeholder
        case ready(DecodedImage)
        case failed(any Error)
    }

    private let loader: ImageLoader
    private let longestSide: Int
    private let onChange: @MainActor (ID) -> Void
    /// Held until they are cancelled. Were they left to the loader's memory, a screenful that overfills it would be
    /// loaded again for ever.
    private var loads: [ID: (url: URL, phase: Phase, task: Task<Void, Never>?)] = [:]

    /// `onChange` is called with an item's id once its load has ended, and never from within `image(for:at:)`.
    public init(loader: ImageLoader, longestSide: Int, onChange: @escaping @MainActor (ID) -> Void) {
        self.loader = loader
        self.longestSide = longestSide
        self.onChange = onChange
    }

    deinit { for load in loads.values { load.task?.cancel() } }

    /// Answers at once, and starts a load if one is needed. Asking again changes nothing, so this also prefetches.
    /// Another URL for the item cancels the load before.
    @discardableResult
    public func image(for id: ID, at url: URL) -> Phase {
        if let load = loads[id], load.url == url { return load.phase }
        cancel(id)
        if let image = loader.cachedImage(at: url, longestSide: longestSide) {
            loads[id] = (url, .ready(image), nil)
            return .ready(image)
        }
        let task = Task<Void, Never> { [weak self, loader, longestSide] in
            let result = await Result<DecodedImage, any Error>(awaiting: {
                try await loader.image(at: url, longestSide: longestSide)
            })
            if !Task.isCancelled { self?.finish(id, with: result) }
        }
        loads[id] = (url, .placeholder, task)
        return .placeholder
    }

    /// Call it when an item leaves the screen or its prefetch is cancelled. It stops the load, lets go of the image,
    /// and forgets a failure, so that the next request tries afresh.
    public func cancel(_ id: ID) { loads.removeValue(forKey: id)?.task?.cancel() }

    private func finish(_ id: ID, with result: Result<DecodedImage, any Error>) {
        switch result {
        case .success(let image): loads[id]?.phase = .ready(image)
        case .failure(let error): loads[id]?.phase = .failed(error)
        }
        onChange(id)
    }
}
